import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, rateOf, slowestOf } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { LOKI, LOKI_PARTS } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Logs: Loki',
  panels: [
    { title: 'Received', expr: rateOf('loki_distributor_bytes_received_total', 'pod'), unit: 'Bps' },
    { title: 'Lines refused a second', expr: rateOf('loki_discarded_samples_total', 'reason') },
    { title: 'Streams in memory', expr: 'sum by (pod) (loki_ingester_memory_streams)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('loki_request_duration_seconds', 'route'), unit: 's' },
  ],
};

export function addLokiMonitors(scope: Construct): void {
  const labels = instance(LOKI);
  addMonitors(scope, 'loki', {
    namespace: LOGGING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'loki', of: 'pods', labels, components: LOKI_PARTS, port: 'http-metrics' }],
  });
}
