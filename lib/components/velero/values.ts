import { type JsonObject, type Placement, perNode, type StringMap } from '../../addon';
import { CURRENT_VELERO, PLUGIN_IMAGES, type VeleroLine, type VeleroPlugin } from './chart';

/** Where backups go. */
export type BackupLocation = {
  readonly provider: VeleroPlugin;
  readonly bucket: string;
  readonly prefix?: string;
  readonly accessMode?: 'ReadWrite' | 'ReadOnly';
  readonly config?: StringMap;
};

export function veleroValues(
  line: VeleroLine,
  location: BackupLocation,
  pluginImage: string,
  placement: Placement,
  nodeAgent: boolean,
): JsonObject {
  const matchLabels = line === CURRENT_VELERO ? placement.nodeSelector : undefined;
  return {
    ...placement,
    // Flux upgrades the CRDs, and the old chart's Job pulls a kubectl image that is gone.
    upgradeCRDs: false,
    deployNodeAgent: nodeAgent,
    nodeAgent: nodeAgent ? perNode(placement) : undefined,
    snapshotsEnabled: false,
    initContainers: [
      {
        name: PLUGIN_IMAGES[location.provider],
        image: pluginImage,
        resources: { requests: { cpu: '10m', memory: '32Mi' } },
        volumeMounts: [{ name: 'plugins', mountPath: '/target' }],
      },
    ],
    configuration: {
      backupStorageLocation: [{ name: 'default', default: true, ...location }],
      repositoryMaintenanceJob: matchLabels && {
        repositoryConfigData: { global: { loadAffinity: [{ nodeSelector: { matchLabels } }] } },
      },
    },
  };
}

/** The AWS plugin's settings for a store at a URL of its own. */
export function s3Config(line: VeleroLine, s3Url: string, region: string): StringMap {
  // Many stores that speak S3 refuse the checksums that the newer AWS library sends.
  const plain = line === CURRENT_VELERO && !/\.amazonaws\.com(\.cn)?([:/]|$)/.test(s3Url);
  return { region, s3Url, s3ForcePathStyle: 'true', ...(plain && { checksumAlgorithm: '' }) };
}

export const NODE_AGENT_CONFIG = 'node-agent-config';

export function nodeAgentValues(prepareQueueLength: number): JsonObject {
  return {
    configMaps: { [NODE_AGENT_CONFIG]: { data: { 'config.json': JSON.stringify({ prepareQueueLength }) } } },
    nodeAgent: { extraArgs: [`--node-agent-configmap=velero-${NODE_AGENT_CONFIG}`] },
  };
}
