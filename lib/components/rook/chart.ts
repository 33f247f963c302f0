import { nest, type RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const ROOK_NAMESPACE = 'rook-ceph';

const SOURCE = { repository: 'https://charts.rook.io/release', version: 'v1.11.11' };

export const OPERATOR_CHART: RepositoryChart = { ...SOURCE, name: 'rook-ceph' };
export const CLUSTER_CHART: RepositoryChart = { ...SOURCE, name: 'rook-ceph-cluster' };

/** The top-level values of the cluster chart that the operator chart does not read. */
export const CLUSTER_KEYS: readonly string[] = [
  'cephBlockPools',
  'cephBlockPoolsVolumeSnapshotClass',
  'cephClusterSpec',
  'cephECBlockPools',
  'cephECStorageClass',
  'cephFileSystemVolumeSnapshotClass',
  'cephFileSystems',
  'cephObjectStores',
  'clusterName',
  'configOverride',
  'ingress',
  'kubeVersion',
  'operatorNamespace',
  'toolbox',
];

/** What the operator starts, by the chart's name for each. */
const CSI_IMAGES = {
  cephcsi: 'quay.io/cephcsi/cephcsi:v3.8.0',
  csiAddons: 'quay.io/csiaddons/k8s-sidecar:v0.5.0',
  registrar: 'registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.7.0',
  provisioner: 'registry.k8s.io/sig-storage/csi-provisioner:v3.4.0',
  snapshotter: 'registry.k8s.io/sig-storage/csi-snapshotter:v6.2.1',
  attacher: 'registry.k8s.io/sig-storage/csi-attacher:v4.1.0',
  resizer: 'registry.k8s.io/sig-storage/csi-resizer:v1.7.0',
};

export const OPERATOR_FACTS = recorded(OPERATOR_CHART, {
  images: [
    { image: 'docker.io/rook/ceph', repositoryKeys: ['image.repository'] },
    ...Object.entries(CSI_IMAGES).map(([key, image]) => ({
      image,
      byOperator: 'own-tag' as const,
      values: ({ reference }: { reference: string }) => nest(`csi.${key}.image`, reference),
    })),
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
  advisory: {
    message: 'the distributed storage plugin installs Rook 1.11 and Ceph 17, which get no more fixes',
    fix: 'raise chart.version by one minor version at a time, as Rook requires, and run flotilla verify after each',
  },
});

export const CLUSTER_FACTS = recorded(CLUSTER_CHART, {
  needs: ['ceph.rook.io'],
  images: [
    {
      image: 'quay.io/ceph/ceph',
      values: ({ reference }) => nest('cephClusterSpec.cephVersion.image', reference),
    },
  ],
});
