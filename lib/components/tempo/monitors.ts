import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, rateOf, slowestOf } from '../../addon';
import { TEMPO, TEMPO_PARTS, TRACING_NAMESPACE } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Traces: Tempo',
  panels: [
    { title: 'Spans received a second', expr: rateOf('tempo_distributor_spans_received_total', 'pod') },
    { title: 'Spans refused a second', expr: rateOf('tempo_discarded_spans_total', 'reason') },
    { title: 'Traces in memory', expr: 'sum by (pod) (tempo_ingester_live_traces)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('tempo_request_duration_seconds', 'route'), unit: 's' },
  ],
};

export function addTempoMonitors(scope: Construct): void {
  const labels = instance(TEMPO);
  addMonitors(scope, 'tempo', {
    namespace: TRACING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'tempo', of: 'pods', labels, components: TEMPO_PARTS, port: 'http-metrics' }],
  });
}
