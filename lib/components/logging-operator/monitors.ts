import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, rateOf, type Scrape } from '../../addon';
import { LOGGING } from './agents';
import { LOGGING_NAMESPACE, OPERATOR } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Logs: Fluentd',
  panels: [
    { title: 'Records a second', expr: rateOf('fluentd_output_status_emit_records', 'plugin_id') },
    { title: 'Buffered', expr: 'sum by (plugin_id) (fluentd_output_status_buffer_total_bytes)', unit: 'bytes' },
    { title: 'Errors a second', expr: rateOf('fluentd_output_status_num_errors', 'plugin_id') },
    { title: 'Wait before the next try', expr: 'max by (plugin_id) (fluentd_output_status_retry_wait)', unit: 's' },
  ],
};

export function addLoggingMonitors(scope: Construct): void {
  const agent = (name: string, path: string): Scrape => ({
    name,
    of: 'services',
    labels: { 'app.kubernetes.io/name': name, 'app.kubernetes.io/managed-by': LOGGING },
    port: 'http-metrics',
    path,
  });
  addMonitors(scope, OPERATOR, {
    namespace: LOGGING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [
      { name: OPERATOR, of: 'services', labels: instance(OPERATOR), port: 'http' },
      agent('fluentd', '/metrics'),
      agent('fluentbit', '/api/v1/metrics/prometheus'),
    ],
    alerts: [
      {
        name: 'FluentdOutputFailing',
        expr: 'max by (namespace, pod, plugin_id) (fluentd_output_status_retry_wait) > 0',
        for: '15m',
        severity: 'warning',
        summary: 'Fluentd cannot deliver to {{ $labels.plugin_id }}, and is filling its buffer.',
      },
    ],
  });
}
