import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  CLAIMS_ARE_FIXED,
  deepMerge,
  environmentOf,
  type Guarded,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { BUCKET_IS_NOT_COPIED } from '../object-storage/bucket';
import { storeTraffic } from '../object-storage/store-traffic';
import { LOKI, LOKI_CHART } from './chart';
import { addLokiMonitors, lokiMonitors } from './monitors';
import { LOKI_SIZING } from './sizing';
import { deletesLogs, type LokiOptions, lokiValues } from './values';

export const LOKI_UNIT = 'loki';

const GUARDED: Guarded = {
  'loki.schemaConfig.configs':
    'Loki looks for each day in the index that this list names for it, so logs of the days that change can no longer be found. Keep tsdbStartDate as it was.',
  'loki.storage.s3.endpoint': BUCKET_IS_NOT_COPIED,
  'loki.storage.azure.accountName': BUCKET_IS_NOT_COPIED,
  'loki.storage.bucketNames.chunks': BUCKET_IS_NOT_COPIED,
  'ingester.persistence.claims': CLAIMS_ARE_FIXED,
  'compactor.persistence.claims': CLAIMS_ARE_FIXED,
};

const KEEPS_LOGS: Guarded = {
  'loki.compactor.retention_enabled':
    'Loki has kept every log, and will now delete those older than retentionTime. Set it to 0s to go on keeping them.',
};

export interface LokiProps extends LokiOptions {
  readonly overrides?: ReleaseOverrides;
}

/** Keeps logs in a bucket. */
export class Loki extends Construct {
  constructor(scope: Construct, props: LokiProps) {
    super(scope, LOKI);
    addSizing(this, LOKI_SIZING);
    const namespace = LOGGING_NAMESPACE;
    const unit = new Unit(this, LOKI_UNIT, {
      dependsOn: props.bucket.dependsOn,
      holdsData: 'the logs that Loki has not yet written to its bucket',
      claimsStorage: true,
    });
    const monitors = lokiMonitors(this);
    new Release(unit, LOKI, {
      ...monitors.facts,
      namespace,
      chart: LOKI_CHART,
      values: deepMerge(lokiValues(props, environmentOf(this).common.storageClass), monitors.values),
      overrides: props.overrides,
      guarded: deletesLogs(props.retentionTime) ? GUARDED : { ...GUARDED, ...KEEPS_LOGS },
    });
    allowTraffic(this, () => storeTraffic({ release: LOKI, namespace, chart: LOKI_CHART, bucket: props.bucket }));
    addLokiMonitors(this);
  }
}
