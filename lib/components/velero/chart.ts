import type { ChartFacts, RepositoryChart } from '../../addon';

export type VeleroPlugin = 'aws' | 'gcp' | 'azure';

/** A Velero chart, with the plugins that are made for its Velero. */
export interface VeleroLine {
  readonly chart: RepositoryChart;
  readonly appVersion: string;
  readonly pluginVersion: string;
  /** The keys of a location's `config` that each plugin accepts; absent where it accepts any. */
  readonly configKeys: { readonly [Plugin in VeleroPlugin]?: readonly string[] };
  readonly advisory?: ChartFacts['advisory'];
}

const CHART = { repository: 'https://vmware-tanzu.github.io/helm-charts', name: 'velero' };

const AWS_KEYS = [
  'credentialsFile',
  'customerKeyEncryptionFile',
  'enableSharedConfig',
  'insecureSkipTLSVerify',
  'kmsKeyId',
  'profile',
  'publicUrl',
  'region',
  's3ForcePathStyle',
  's3Url',
  'serverSideEncryption',
  'signatureVersion',
];
const GCP_KEYS = ['credentialsFile', 'kmsKeyName', 'serviceAccount'];

export const CURRENT_VELERO: VeleroLine = {
  chart: { ...CHART, version: '12.1.0' },
  appVersion: 'v1.18.1',
  pluginVersion: 'v1.14.1',
  configKeys: {
    aws: [...AWS_KEYS, 'checksumAlgorithm', 'customerKeyEncryptionSecret', 'tagging'],
    gcp: [...GCP_KEYS, 'storeEndpoint', 'universeDomain'],
  },
};

export const KURATOR_VELERO: VeleroLine = {
  chart: { ...CHART, version: '5.0.2' },
  appVersion: 'v1.11.1',
  pluginVersion: 'v1.7.1',
  configKeys: {
    aws: AWS_KEYS,
    gcp: GCP_KEYS,
    azure: [
      'blockSizeInBytes',
      'credentialsFile',
      'resourceGroup',
      'storageAccount',
      'storageAccountKeyEnvVar',
      'subscriptionId',
    ],
  },
  advisory: {
    message: 'the backup plugin installs Velero 1.11 (chart 5.0.2), which is from 2023 and gets no more fixes',
    fix: `set chart.version to ${CURRENT_VELERO.chart.version}`,
  },
};

export const PLUGIN_IMAGES: Readonly<Record<VeleroPlugin, string>> = {
  aws: 'velero-plugin-for-aws',
  gcp: 'velero-plugin-for-gcp',
  azure: 'velero-plugin-for-microsoft-azure',
};

export function veleroFacts({ appVersion, advisory }: VeleroLine): ChartFacts {
  return {
    provides: ['velero.io'],
    images: [{ image: `docker.io/velero/velero:${appVersion}`, repositoryKeys: ['image.repository'] }],
    // The pods that Velero starts at run time get it through the ServiceAccount.
    pullSecretValues: (name) => ({
      image: { imagePullSecrets: [name] },
      ...(appVersion === CURRENT_VELERO.appVersion && { serviceAccount: { server: { imagePullSecrets: [name] } } }),
    }),
    advisory,
  };
}

export const VELERO_OBJECTS: ChartFacts['renders'] = {
  BackupStorageLocation: ['default'],
  ClusterRoleBinding: ['velero-server'],
  DaemonSet: ['node-agent'],
  Deployment: ['velero'],
  Role: ['velero-server'],
  RoleBinding: ['velero-server'],
  Service: ['velero'],
  ServiceAccount: ['velero-server'],
};
