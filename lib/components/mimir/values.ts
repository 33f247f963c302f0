import type { JsonObject, Placement } from '../../addon';
import { accountOf, type Bucket, bucketEnv, serviceAccountValues } from '../object-storage/bucket';
import { MIMIR } from './chart';

export interface MimirOptions {
  readonly bucket: Bucket;
  readonly placement: Placement;
  readonly retentionTime?: string;
}

const OFF = { enabled: false };

export function mimirValues(
  { bucket, placement, retentionTime = '30d' }: MimirOptions,
  storageClass: string | undefined,
): JsonObject {
  const { endpoint, region, insecure } = bucket;
  const [backend, access, place] = (
    {
      aws: ['s3', { endpoint, region, insecure }, { bucket_name: bucket.name }],
      gcp: ['gcs', undefined, { bucket_name: bucket.name }],
      azure: ['azure', { account_name: accountOf(bucket) }, { container_name: bucket.name }],
    } as const
  )[bucket.cloud];
  // The chart's 2Gi cannot hold the half day of samples that an ingester keeps for a cluster of any size.
  const stateful = { ...placement, persistentVolume: { size: '10Gi', storageClass } };
  // Zoned StatefulSets ignore the node selector, and only the rollout operator would update them.
  const unzoned = { ...stateful, zoneAwareReplication: OFF };
  return {
    fullnameOverride: MIMIR,
    global: { extraEnv: bucketEnv(bucket), podLabels: bucket.identity?.podLabels },
    ...serviceAccountValues(bucket),
    mimir: {
      structuredConfig: {
        common: { storage: { backend, [backend]: access } },
        // The chart sets s3 here, which wins over the common backend.
        blocks_storage: { backend: backend === 's3' ? undefined : backend, [backend]: place },
        limits: {
          compactor_blocks_retention_period: retentionTime,
          // The one tenant is the cluster's own Prometheus, whose samples must not be refused.
          max_global_series_per_user: 0,
          ingestion_rate: 500_000,
        },
        // Loki and Tempo gossip on the same port, and a reused pod address would join their rings to this one.
        memberlist: { cluster_label: MIMIR },
        usage_stats: OFF,
      },
    },
    distributor: placement,
    querier: placement,
    query_frontend: placement,
    query_scheduler: placement,
    gateway: { ...placement, enabledNonEnterprise: true },
    ingester: unzoned,
    store_gateway: unzoned,
    compactor: stateful,
    minio: OFF,
    nginx: OFF,
    rollout_operator: OFF,
    alertmanager: OFF,
    ruler: OFF,
    overrides_exporter: OFF,
  };
}
