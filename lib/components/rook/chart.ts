import { type ChartFacts, nest, type RepositoryChart } from '../../addon';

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

const ceph = (names: string): string[] => names.split(' ').map((name) => `rook-ceph-${name}`);

export const OPERATOR_FACTS: ChartFacts = {
  provides: ['ceph.rook.io', 'objectbucket.io'],
  templatesCrds: true,
  renders: {
    ClusterRole: [
      ...ceph('system cluster-mgmt global mgr-cluster mgr-system object-bucket osd'),
      ...['cephfs', 'rbd'].flatMap((driver) => [`${driver}-csi-nodeplugin`, `${driver}-external-provisioner-runner`]),
    ],
    ClusterRoleBinding: [
      ...ceph('mgr-cluster osd system global object-bucket'),
      'cephfs-csi-nodeplugin-role',
      'cephfs-csi-provisioner-role',
      'rbd-csi-nodeplugin',
      'rbd-csi-provisioner-role',
    ],
    ConfigMap: ceph('operator-config'),
    Deployment: ceph('operator'),
    Role: [
      ...ceph('osd rgw mgr cmd-reporter purge-osd system'),
      'cephfs-external-provisioner-cfg',
      'rbd-external-provisioner-cfg',
    ],
    RoleBinding: [
      ...ceph('cluster-mgmt osd rgw mgr mgr-system cmd-reporter purge-osd system'),
      'cephfs-csi-provisioner-role-cfg',
      'rbd-csi-provisioner-role-cfg',
    ],
    ServiceAccount: [
      ...ceph('osd mgr cmd-reporter purge-osd rgw system'),
      ...['cephfs', 'rbd'].flatMap((driver) => [`rook-csi-${driver}-plugin-sa`, `rook-csi-${driver}-provisioner-sa`]),
    ],
  },
  images: [
    { image: 'docker.io/rook/ceph:v1.11.11', repositoryKeys: ['image.repository'] },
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
};

export const CLUSTER_FACTS: ChartFacts = {
  needs: ['ceph.rook.io'],
  renders: {
    CephBlockPool: ['ceph-blockpool'],
    CephCluster: ['rook-ceph'],
    CephFilesystem: ['ceph-filesystem'],
    CephObjectStore: ['ceph-objectstore'],
    StorageClass: ['ceph-block', 'ceph-bucket', 'ceph-filesystem'],
  },
  images: [
    {
      image: 'quay.io/ceph/ceph:v17.2.6',
      values: ({ reference }) => nest('cephClusterSpec.cephVersion.image', reference),
    },
  ],
};
