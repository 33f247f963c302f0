import { type JsonObject, nest, type Placement, type RepositoryChart } from '../../addon';
import { recorded } from '../recorded';
import { CLUSTER_CHART, OPERATOR_CHART, type RookLine } from './chart';

const OLD_OPERATOR: RepositoryChart = { ...OPERATOR_CHART, version: 'v1.11.11' };
const OLD_CLUSTER: RepositoryChart = { ...CLUSTER_CHART, version: OLD_OPERATOR.version };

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

const OPERATOR_FACTS = recorded(OLD_OPERATOR, {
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

const CLUSTER_FACTS = recorded(OLD_CLUSTER, {
  needs: ['ceph.rook.io'],
  images: [
    {
      image: 'quay.io/ceph/ceph',
      values: ({ reference }) => nest('cephClusterSpec.cephVersion.image', reference),
    },
  ],
});

/** The charts that Kurator installs. Their values also serve on the way up to 1.19. */
export const KURATOR_ROOK: RookLine = {
  operator: { ...OPERATOR_FACTS, chart: OLD_OPERATOR },
  cluster: { ...CLUSTER_FACTS, chart: OLD_CLUSTER },
  operatorValues,
};

/** Whether a version or range gives a Rook from before 1.20, which deploys its CSI drivers itself. */
export function isOldRook(version: string): boolean {
  const { subset, validRange } = require('semver') as typeof import('semver');
  return validRange(version) !== null && subset(version, '<1.20.0');
}

function operatorValues(placement: Placement): JsonObject {
  const { nodeSelector, tolerations } = placement;
  const affinity = nodeSelector && Object.entries(nodeSelector).map(([key, value]) => `${key}=${value}`);
  const csi = {
    provisionerNodeAffinity: affinity?.join('; '),
    provisionerTolerations: tolerations,
    pluginTolerations: tolerations,
  };
  return { ...placement, csi: affinity || tolerations ? csi : undefined };
}
