import { Construct } from 'constructs';
import { addSizing, allowTraffic, Release, type ReleaseOverrides, Unit } from '../../addon';
import { BUCKET_IS_NOT_COPIED } from '../object-storage/bucket';
import { TEMPO, TEMPO_CHART, TEMPO_FACTS, TRACING_NAMESPACE, tempoTraffic } from './chart';
import { addTempoMonitors } from './monitors';
import { TEMPO_SIZING } from './sizing';
import { type TempoOptions, tempoValues } from './values';

const BUCKET_VALUES = [
  's3.endpoint',
  's3.bucket',
  'gcs.bucket_name',
  'azure.storage_account_name',
  'azure.container_name',
];

export interface TempoProps extends TempoOptions {
  readonly overrides?: ReleaseOverrides;
}

/** Receives traces, and keeps them in a bucket. */
export class Tempo extends Construct {
  constructor(scope: Construct, props: TempoProps) {
    super(scope, TEMPO);
    addSizing(this, TEMPO_SIZING);
    const namespace = TRACING_NAMESPACE;
    const unit = new Unit(this, 'tempo', {
      dependsOn: props.bucket.dependsOn,
      holdsData: 'the traces that Tempo has not yet written to its bucket',
    });
    new Release(unit, TEMPO, {
      ...TEMPO_FACTS,
      namespace,
      chart: TEMPO_CHART,
      values: tempoValues(props),
      overrides: props.overrides,
      guarded: Object.fromEntries(BUCKET_VALUES.map((key) => [`storage.trace.${key}`, BUCKET_IS_NOT_COPIED])),
    });
    allowTraffic(this, () => tempoTraffic(props.bucket));
    addTempoMonitors(this);
  }
}
