import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, podPanels, rateOf, type Scrape } from '../../addon';
import { LOGGING } from './agents';
import { LOGGING_NAMESPACE, OPERATOR } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Logs: Fluentd',
  folder: 'Logging',
  panels: [
    { title: 'Records a second', expr: rateOf('fluentd_output_status_emit_records', 'plugin_id') },
    { title: 'Buffered', expr: 'sum by (plugin_id) (fluentd_output_status_buffer_total_bytes)', unit: 'bytes' },
    { title: 'Errors a second', expr: rateOf('fluentd_output_status_num_errors', 'plugin_id') },
    { title: 'Wait before the next try', expr: 'max by (plugin_id) (fluentd_output_status_retry_wait)', unit: 's' },
    { title: 'Chunks that wait', expr: 'sum by (plugin_id) (fluentd_output_status_buffer_queue_length)' },
    { title: 'Fluent Bit: records read a second', expr: rateOf('fluentbit_input_records_total', 'pod') },
    { title: 'Fluent Bit: records sent a second', expr: rateOf('fluentbit_output_proc_records_total', 'pod') },
    { title: 'Fluent Bit: retries a second', expr: rateOf('fluentbit_output_retries_total', 'pod') },
    { title: 'Fluent Bit: records dropped a second', expr: rateOf('fluentbit_output_dropped_records_total', 'pod') },
    ...podPanels(LOGGING_NAMESPACE, '.*fluent.+'),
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
      {
        name: 'FluentdQueueGrowing',
        expr: 'max by (namespace, pod, plugin_id) (fluentd_output_status_buffer_queue_length > 10 and delta(fluentd_output_status_buffer_queue_length[15m]) > 0)',
        for: '30m',
        severity: 'warning',
        summary: 'Fluentd gets logs for {{ $labels.plugin_id }} faster than it delivers them.',
      },
      {
        name: 'FluentBitOutputFailing',
        expr: `${rateOf('fluentbit_output_retries_total', 'namespace, pod')} > 0`,
        for: '15m',
        severity: 'warning',
        summary: '{{ $labels.pod }} keeps failing to deliver logs to Fluentd.',
      },
      {
        name: 'FluentBitDroppingLogs',
        expr: 'sum by (namespace, pod) (increase(fluentbit_output_dropped_records_total[15m])) > 0',
        severity: 'critical',
        summary: '{{ $labels.pod }} has given up on some logs, which are lost.',
      },
    ],
  });
}
