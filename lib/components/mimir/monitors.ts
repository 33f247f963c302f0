import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, rateOf, slowestOf } from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import { MIMIR, STATEFUL_PARTS, STATELESS_PARTS } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Metrics: Mimir',
  panels: [
    { title: 'Samples received a second', expr: rateOf('cortex_distributor_received_samples_total', 'pod') },
    { title: 'Samples refused a second', expr: rateOf('cortex_discarded_samples_total', 'reason') },
    { title: 'Series in memory', expr: 'sum by (pod) (cortex_ingester_memory_series)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('cortex_request_duration_seconds', 'route'), unit: 's' },
  ],
};

export function addMimirMonitors(scope: Construct): void {
  const labels = instance(MIMIR);
  const components = [...STATEFUL_PARTS, ...STATELESS_PARTS];
  addMonitors(scope, 'mimir', {
    namespace: MONITORING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'mimir', of: 'pods', labels, components, port: 'http-metrics' }],
  });
}
