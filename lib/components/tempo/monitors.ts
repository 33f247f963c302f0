import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, podPanels, rateOf, slowestOf } from '../../addon';
import { TEMPO, TEMPO_PARTS, TRACING_NAMESPACE } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Traces: Tempo',
  folder: 'Tracing',
  panels: [
    { title: 'Spans received a second', expr: rateOf('tempo_distributor_spans_received_total', 'pod') },
    { title: 'Spans refused a second', expr: rateOf('tempo_discarded_spans_total', 'reason') },
    { title: 'Traces in memory', expr: 'sum by (pod) (tempo_ingester_live_traces)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('tempo_request_duration_seconds', 'route'), unit: 's' },
    {
      title: 'Responses by status',
      expr: rateOf('tempo_request_duration_seconds_count', 'route, status_code'),
      unit: 'reqps',
    },
    { title: 'Members of each ring', expr: 'max by (name, state) (tempo_ring_members)' },
    { title: 'Blocks in the bucket', expr: 'max by (tenant) (tempodb_blocklist_length)' },
    { title: 'Blocks that wait for compaction', expr: 'max by (tenant) (tempodb_compaction_outstanding_blocks)' },
    { title: 'Failed compactions a second', expr: rateOf('tempodb_compaction_errors_total', 'pod') },
    { title: 'Failed listings of the bucket a second', expr: rateOf('tempodb_blocklist_poll_errors_total', 'pod') },
    ...podPanels(TRACING_NAMESPACE, `${TEMPO}-.+`),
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
