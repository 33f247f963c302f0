import { Construct } from 'constructs';
import type { ReleaseOverrides } from '../../core/chart-facts';
import { type Dashboard, rateOf, slowestOf } from '../../core/dashboards';
import { addMonitors } from '../../core/monitors';
import { allowTraffic } from '../../core/network-policies';
import { Release } from '../../core/release';
import { Unit } from '../../core/unit';
import { BUCKET_IS_NOT_COPIED } from '../object-storage/bucket';
import { TEMPO, TEMPO_CHART, TEMPO_FACTS, TEMPO_PARTS, TRACING_NAMESPACE, tempoTraffic } from './chart';
import { type TempoOptions, tempoValues } from './values';

export interface TempoProps extends TempoOptions {
  readonly overrides?: ReleaseOverrides;
}

const DASHBOARD: Dashboard = {
  title: 'Traces: Tempo',
  panels: [
    { title: 'Spans received a second', expr: rateOf('tempo_distributor_spans_received_total', 'pod') },
    { title: 'Spans refused a second', expr: rateOf('tempo_discarded_spans_total', 'reason') },
    { title: 'Traces in memory', expr: 'sum by (pod) (tempo_ingester_live_traces)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('tempo_request_duration_seconds', 'route'), unit: 's' },
  ],
};

/** Receives traces, and keeps them in a bucket. */
export class Tempo extends Construct {
  constructor(scope: Construct, props: TempoProps) {
    super(scope, TEMPO);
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
      guarded: { 'storage.trace.s3.endpoint': BUCKET_IS_NOT_COPIED, 'storage.trace.s3.bucket': BUCKET_IS_NOT_COPIED },
    });
    allowTraffic(this, () => tempoTraffic(props.bucket));
    const labels = { 'app.kubernetes.io/instance': TEMPO };
    addMonitors(this, 'tempo', {
      namespace,
      dashboard: DASHBOARD,
      scrapes: [{ name: 'tempo', of: 'pods', labels, components: TEMPO_PARTS, port: 'http-metrics' }],
    });
  }
}
