import type { Construct } from 'constructs';
import {
  addMonitors,
  type Dashboard,
  type DashboardMetadata,
  instance,
  type JsonObject,
  podPanels,
  rateOf,
  slowestOf,
} from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import { MIMIR, STATEFUL_PARTS, STATELESS_PARTS } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Metrics: Mimir',
  folder: 'Mimir',
  panels: [
    { title: 'Samples received a second', expr: rateOf('cortex_distributor_received_samples_total', 'pod') },
    { title: 'Samples refused a second', expr: rateOf('cortex_discarded_samples_total', 'reason') },
    { title: 'Series in memory', expr: 'sum by (pod) (cortex_ingester_memory_series)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('cortex_request_duration_seconds', 'route'), unit: 's' },
    ...podPanels(MONITORING_NAMESPACE, `${MIMIR}-.+`),
  ],
};

/** The chart's own alerts and dashboards, and the recording rules that those read. */
export function mimirMonitorValues(metadata: DashboardMetadata | undefined): JsonObject {
  const dashboards = metadata && { enabled: true, ...metadata };
  return { metaMonitoring: { dashboards, prometheusRule: { enabled: true, mimirAlerts: true, mimirRules: true } } };
}

/** Most of those select the job `<namespace>/<component>.*`, and some any job with `mimir` in it. */
const relabelings = [
  { targetLabel: 'job', podLabel: 'app.kubernetes.io/component', replacement: `${MONITORING_NAMESPACE}/$1-mimir` },
];

export function addMimirMonitors(scope: Construct): void {
  const labels = instance(MIMIR);
  const components = [...STATEFUL_PARTS, ...STATELESS_PARTS];
  addMonitors(scope, 'mimir', {
    namespace: MONITORING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'mimir', of: 'pods', labels, components, port: 'http-metrics', relabelings }],
  });
}
