import type { ChartFacts, JsonObject, Placement, RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const ROOK_NAMESPACE = 'rook-ceph';

const SOURCE = { repository: 'https://charts.rook.io/release', version: 'v1.20.6' };

export const OPERATOR_CHART: RepositoryChart = { ...SOURCE, name: 'rook-ceph' };
export const CLUSTER_CHART: RepositoryChart = { ...SOURCE, name: 'rook-ceph-cluster' };

/** The top-level values of the cluster chart that the operator chart does not read. */
export const CLUSTER_KEYS: readonly string[] = [
  'cephBlockPools',
  'cephBlockPoolsVolumeSnapshotClass',
  'cephClusterMetadata',
  'cephClusterSpec',
  'cephECBlockPools',
  'cephECStorageClass',
  'cephFileSystemVolumeSnapshotClass',
  'cephFileSystems',
  'cephImage',
  'cephObjectRealms',
  'cephObjectStores',
  'cephObjectZoneGroups',
  'cephObjectZones',
  'clusterName',
  'configOverride',
  'csiDriverNamePrefix',
  'ingress',
  'kubeVersion',
  'operatorNamespace',
  'route',
  'toolbox',
];

export const DRIVERS_KEYS: readonly string[] = ['drivers', 'operatorConfig'];

/** Rook's two charts at one version. */
export interface RookLine {
  readonly operator: ChartFacts & { readonly chart: RepositoryChart };
  readonly cluster: ChartFacts & { readonly chart: RepositoryChart };
  operatorValues(placement: Placement): JsonObject;
}

/** What the CSI operator starts, by the chart's name for each. */
const CSI_IMAGES = {
  cephcsi: 'quay.io/cephcsi/cephcsi:v3.17.0',
  csiAddons: 'quay.io/csiaddons/k8s-sidecar:v0.14.0',
  registrar: 'registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0',
  provisioner: 'registry.k8s.io/sig-storage/csi-provisioner:v6.2.0',
  snapshotter: 'registry.k8s.io/sig-storage/csi-snapshotter:v8.5.0',
  attacher: 'registry.k8s.io/sig-storage/csi-attacher:v4.12.0',
  resizer: 'registry.k8s.io/sig-storage/csi-resizer:v2.1.0',
};

const OPERATOR_FACTS = recorded(OPERATOR_CHART, {
  minKubernetes: '1.31',
  images: [
    { image: 'docker.io/rook/ceph', repositoryKeys: ['image.repository'] },
    {
      image: 'quay.io/cephcsi/ceph-csi-operator',
      repositoryKeys: ['ceph-csi-operator.controllerManager.manager.image.repository'],
    },
    ...Object.entries(CSI_IMAGES).map(([key, image]) => ({
      image,
      byOperator: 'own-tag' as const,
      repositoryKeys: [`csi.${key}.repository`],
    })),
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }], 'ceph-csi-operator': { imagePullSecrets: [{ name }] } }),
});

const CLUSTER_FACTS = recorded(CLUSTER_CHART, {
  needs: ['ceph.rook.io'],
  images: [{ image: 'quay.io/ceph/ceph', repositoryKeys: ['cephImage.repository'] }],
});

export const CURRENT_ROOK: RookLine = {
  operator: { ...OPERATOR_FACTS, chart: OPERATOR_CHART },
  cluster: { ...CLUSTER_FACTS, chart: CLUSTER_CHART },
  operatorValues: (placement) => ({ ...placement, 'ceph-csi-operator': { controllerManager: placement } }),
};
