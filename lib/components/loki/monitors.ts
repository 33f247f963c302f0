import type { Construct } from 'constructs';
import {
  addMonitors,
  type ChartFacts,
  type Dashboard,
  dashboardMetadata,
  instance,
  type JsonObject,
  podPanels,
  rateOf,
  servicesOf,
  slowestOf,
} from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { withoutDashboards } from '../recorded';
import { LOKI, LOKI_FACTS, LOKI_PARTS } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Logs: Loki',
  folder: 'Logging',
  panels: [
    { title: 'Received', expr: rateOf('loki_distributor_bytes_received_total', 'pod'), unit: 'Bps' },
    { title: 'Lines refused a second', expr: rateOf('loki_discarded_samples_total', 'reason') },
    { title: 'Streams in memory', expr: 'sum by (pod) (loki_ingester_memory_streams)' },
    { title: 'Response time, 99th percentile', expr: slowestOf('loki_request_duration_seconds', 'route'), unit: 's' },
    ...podPanels(LOGGING_NAMESPACE, `${LOKI}-.+`),
  ],
};

/** Of parts that we do not run, or of logs under labels that ours do not have. */
const UNUSED_DASHBOARDS = [
  'bloom-build',
  'bloom-gateway',
  'deletion',
  'logs',
  'mixin-recording-rules',
  'thanos-object-storage',
];

/** The chart's own alerts and dashboards, and the recording rules that those read. */
export function lokiMonitors(scope: Construct): { facts: ChartFacts; values?: JsonObject } {
  if (!servicesOf(scope).metrics) return { facts: withoutDashboards(LOKI_FACTS, { PrometheusRule: [] }) };
  const metadata = dashboardMetadata(scope, 'Logging');
  const unused = Object.fromEntries(UNUSED_DASHBOARDS.map((name) => [`loki-${name}`, { enabled: false }]));
  const dashboards = metadata && { enabled: true, ...metadata, ...unused };
  return {
    facts: { ...(metadata ? LOKI_FACTS : withoutDashboards(LOKI_FACTS)), needs: ['monitoring.coreos.com'] },
    values: { monitoring: { dashboards, rules: { enabled: true }, alerts: { enabled: true } } },
  };
}

/** What those select by. */
const relabelings = [
  { targetLabel: 'job', podLabel: 'app.kubernetes.io/component', replacement: `${LOGGING_NAMESPACE}/${LOKI}-$1` },
  { targetLabel: 'app_instance', replacement: LOKI },
];

export function addLokiMonitors(scope: Construct): void {
  const labels = instance(LOKI);
  addMonitors(scope, 'loki', {
    namespace: LOGGING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'loki', of: 'pods', labels, components: LOKI_PARTS, port: 'http-metrics', relabelings }],
  });
}
