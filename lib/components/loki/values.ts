import { type JsonObject, type Placement, REPLACE_IN_PLACE, type Resources, resolveResources } from '../../addon';
import { accountOf, type Bucket, bucketEnv, FALLBACK_REGION, serviceAccountValues } from '../object-storage/bucket';
import { LOKI } from './chart';

export interface LokiOptions {
  readonly bucket: Bucket;
  readonly placement: Placement;
  readonly resources?: Resources;
  readonly tsdbStartDate?: string;
  readonly structuredMetadata?: boolean;
  readonly retentionTime?: string;
}

const RESOURCES: Resources = { limits: { cpu: '500m', memory: '1024Mi' } };

/** Where KFD's first period begins. */
const FIRST_DAY = '2020-10-24';

const OFF = { enabled: false };

const RETENTION_TIME = '720h';

export function deletesLogs(retentionTime = RETENTION_TIME): boolean {
  return /[1-9]/.test(retentionTime);
}

export function lokiValues(options: LokiOptions, storageClass: string | undefined): JsonObject {
  const { bucket, placement, tsdbStartDate, retentionTime = RETENTION_TIME } = options;
  const { endpoint, insecure, region = FALLBACK_REGION } = bucket;
  const [type, settings] = (
    {
      aws: ['s3', { endpoint, region, insecure, s3ForcePathStyle: true }],
      gcp: ['gcs', undefined],
      azure: ['azure', { accountName: accountOf(bucket), useFederatedToken: true }],
    } as const
  )[bucket.cloud];
  const periods = schemaPeriods(type, tsdbStartDate);
  // Per part, since only there does the chart derive Go's memory limit from them.
  const resources = resolveResources(RESOURCES, options.resources);
  const part = { resources };
  const persistence = {
    enabled: true,
    claims: [{ name: 'data', accessModes: ['ReadWriteOnce'], size: '10Gi', storageClass }],
  };
  return {
    fullnameOverride: LOKI,
    deploymentMode: 'Distributed',
    loki: {
      auth_enabled: false,
      analytics: { reporting_enabled: false },
      schemaConfig: { configs: periods },
      storage: {
        type,
        bucketNames: { chunks: bucket.name },
        [type]: settings,
      },
      limits_config: {
        // Loki refuses it until the TSDB period begins, and the tree must not depend on today's date.
        allow_structured_metadata: options.structuredMetadata ?? periods.length === 1,
        retention_period: retentionTime,
        // Retention would also open the API with which any pod could delete logs.
        deletion_mode: 'disabled',
      },
      compactor: { retention_enabled: deletesLogs(retentionTime), delete_request_store: type },
      // Mimir and Tempo gossip on the same port, and a reused pod address would join their rings to this one.
      extraMemberlistConfig: { cluster_label: LOKI },
    },
    defaults: { ...placement, extraEnv: bucketEnv(bucket), podLabels: bucket.identity?.podLabels },
    ...serviceAccountValues(bucket),
    distributor: part,
    querier: part,
    queryFrontend: part,
    queryScheduler: part,
    indexGateway: part,
    // It notes on its volume what is due for deletion.
    compactor: { ...part, replicas: 1, persistence },
    // Zoned ingesters ignore the node selector.
    ingester: { ...part, persistence, zoneAwareReplication: OFF },
    gateway: {
      resources,
      deploymentStrategy: REPLACE_IN_PLACE,
      metrics: OFF,
      nginxConfig: { clientMaxBodySize: '16M' },
    },
    write: { replicas: 0 },
    read: { replicas: 0 },
    backend: { replicas: 0 },
    ruler: OFF,
    // Only the ruler's sidecar needs the chart's right to read every Secret.
    sidecar: { rules: OFF },
    rbac: { namespaced: true },
    // The caches would ask for 11Gi.
    memcached: OFF,
    chunksCache: OFF,
    resultsCache: OFF,
    lokiCanary: OFF,
    test: OFF,
  };
}

function schemaPeriods(objectStore: string, tsdbStartDate = FIRST_DAY): JsonObject[] {
  const period = (from: string, store: string, schema: string): JsonObject => ({
    from,
    store,
    schema,
    object_store: objectStore,
    index: { prefix: 'index_', period: '24h' },
  });
  const tsdb = period(tsdbStartDate, 'tsdb', 'v13');
  return tsdbStartDate > FIRST_DAY ? [period(FIRST_DAY, 'boltdb-shipper', 'v11'), tsdb] : [tsdb];
}
