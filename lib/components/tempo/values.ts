import type { JsonObject, Placement } from '../../addon';
import { accountOf, type Bucket, bucketEnv, serviceAccountValues } from '../object-storage/bucket';
import { tempoDuration } from './retention';

export interface TempoOptions {
  readonly bucket: Bucket;
  readonly placement: Placement;
  readonly retentionTime?: string;
}

const ON = { enabled: true };

/** The chart also offers OpenCensus, with which this Tempo does not start. */
const RECEIVERS: JsonObject = {
  otlp: { grpc: ON, http: ON },
  jaeger: { grpc: ON, thriftHttp: ON, thriftCompact: ON, thriftBinary: ON },
  zipkin: ON,
};

export function tempoValues({ bucket, placement, retentionTime = '720h' }: TempoOptions): JsonObject {
  const { endpoint, region, insecure } = bucket;
  const trace = {
    aws: { backend: 's3', s3: { endpoint, region, insecure, bucket: bucket.name } },
    gcp: { backend: 'gcs', gcs: { bucket_name: bucket.name } },
    azure: {
      backend: 'azure',
      azure: { storage_account_name: accountOf(bucket), container_name: bucket.name, use_federated_token: true },
    },
  }[bucket.cloud];
  return {
    defaults: { ...placement, extraEnv: bucketEnv(bucket), podLabels: bucket.identity?.podLabels },
    ...serviceAccountValues(bucket),
    // `defaults` reaches neither of these.
    memcached: placement,
    // With the chart's affinity, an update would wait forever for a second node to start the new pod on.
    gateway: { ...placement, enabled: true, affinity: '' },
    storage: { trace },
    traces: RECEIVERS,
    compactor: { config: { compaction: { block_retention: tempoDuration(retentionTime) } } },
    // Ingesters have no volume that outlives them.
    ingester: { config: { flush_all_on_shutdown: true } },
    reportingEnabled: false,
  };
}
