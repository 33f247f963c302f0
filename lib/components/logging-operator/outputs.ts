import type { JsonObject, KubernetesObject } from '../../addon';
import { type Bucket, bucketUrl, FALLBACK_REGION } from '../object-storage/bucket';
import { LOGGING_API } from './chart';
import type { LogFlow } from './flows';

/** Takes the records that Fluentd could not process. */
export const ERRORS_OUTPUT = 'errors';

export function outputObject(
  { name, namespace, clusterWide }: Pick<LogFlow, 'name' | 'namespace' | 'clusterWide'>,
  spec: JsonObject,
): KubernetesObject {
  return {
    apiVersion: LOGGING_API,
    kind: clusterWide ? 'ClusterOutput' : 'Output',
    metadata: { name, namespace },
    spec,
  };
}

/** The keys come from Fluentd's environment, since the operator would paste them into a config where `#` starts a comment. */
export function bucketOutput(bucket: Bucket): JsonObject {
  return {
    s3: {
      s3_bucket: bucket.name,
      s3_region: bucket.region ?? FALLBACK_REGION,
      // The plugin refuses AWS's ordinary endpoints, which it works out from the region.
      s3_endpoint: /^(?!.*(vpce|fips|gov)).*amazonaws\.com$/.test(bucket.endpoint) ? undefined : bucketUrl(bucket),
      force_path_style: 'true',
      path: 'fluentd-errors/${tag}/%Y/%m/%d/',
      // A bucket that is down must not keep Fluentd from starting.
      check_bucket: 'false',
      check_apikey_on_start: 'false',
      auto_create_bucket: 'false',
      buffer: { timekey: '10m', timekey_wait: '30s', timekey_use_utc: true },
    },
  };
}
