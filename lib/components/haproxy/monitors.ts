import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, named, podPanels, rateOf, shareOf } from '../../addon';
import { HAPROXY_NAMESPACE } from './chart';

const RESPONSES = 'haproxy_backend_http_responses_total';

const BY_BACKEND = 'namespace, proxy';
const BACKEND = 'Backend {{ $labels.proxy }}';

const ALERTS: readonly Alert[] = [
  {
    name: 'HaproxyIngressDown',
    expr: `absent(haproxy_process_start_time_seconds{namespace="${HAPROXY_NAMESPACE}"})`,
    for: '15m',
    severity: 'critical',
    summary: 'No HAProxy controller answers Prometheus.',
  },
  {
    name: 'HaproxyIngressFailureRate',
    expr: `sum by (namespace, proxy) (rate(${RESPONSES}{code="5xx"}[5m])) / sum by (namespace, proxy) (rate(${RESPONSES}[5m])) > 0.1`,
    for: '10m',
    severity: 'critical',
    summary: 'Backend {{ $labels.proxy }} answers more than a tenth of its requests with a server error.',
  },
  {
    name: 'HaproxyIngressClientErrorRate',
    expr: `${shareOf(`${RESPONSES}{code="4xx"}`, RESPONSES, BY_BACKEND)} > 0.1 and ${rateOf(RESPONSES, BY_BACKEND)} > 1`,
    for: '15m',
    severity: 'warning',
    summary: `${BACKEND} answers more than a tenth of its requests with a client error.`,
  },
  {
    name: 'HaproxyIngressServerErrors',
    expr: `${shareOf('haproxy_server_response_errors_total', 'haproxy_server_http_responses_total', `${BY_BACKEND}, server`)} > 0.05`,
    for: '10m',
    severity: 'warning',
    summary: `${BACKEND} gets broken answers from {{ $labels.server }}.`,
  },
  {
    name: 'HaproxyIngressConnectionErrors',
    expr: `${rateOf('haproxy_backend_connection_errors_total', BY_BACKEND)} > 1`,
    for: '10m',
    severity: 'warning',
    summary: `${BACKEND} keeps failing to connect to its pods.`,
  },
  // A Service that is scaled to zero and gets no request has not failed.
  {
    name: 'HaproxyIngressNoServer',
    expr: `max by (${BY_BACKEND}) (haproxy_backend_active_servers + haproxy_backend_backup_servers) == 0 and ${rateOf(`${RESPONSES}{code="5xx"}`, BY_BACKEND)} > 0`,
    for: '5m',
    severity: 'critical',
    summary: `${BACKEND} gets requests and has no pod to send them to.`,
  },
  {
    name: 'HaproxyIngressQueueing',
    expr: `sum by (${BY_BACKEND}) (haproxy_backend_current_queue) > 0`,
    for: '10m',
    severity: 'warning',
    summary: `${BACKEND} keeps requests waiting for a free connection.`,
  },
  {
    name: 'HaproxyIngressDenyingConnections',
    expr: `${rateOf('haproxy_frontend_denied_connections_total', BY_BACKEND)} > 10`,
    for: '5m',
    severity: 'warning',
    summary: 'Frontend {{ $labels.proxy }} denies over ten connections a second.',
  },
  // The average is of the last 1,024 requests, however old they are.
  {
    name: 'HaproxyIngressLatencyTooHigh',
    expr: `max by (${BY_BACKEND}) (haproxy_backend_response_time_average_seconds) > 5 and ${rateOf(RESPONSES, BY_BACKEND)} > 0`,
    for: '10m',
    severity: 'warning',
    summary: `${BACKEND} takes over five seconds to answer, on average.`,
  },
  {
    name: 'HaproxyIngressHealthChecksFailing',
    expr: `${rateOf('haproxy_server_check_failures_total', BY_BACKEND)} > 0`,
    for: '15m',
    severity: 'warning',
    summary: `${BACKEND} has pods that keep failing their health checks.`,
  },
  {
    name: 'HaproxyIngressFailedSync',
    expr: 'haproxy_unable_to_sync_configuration == 1',
    for: '10m',
    severity: 'critical',
    summary: '{{ $labels.pod }} cannot apply its newest configuration and still serves an older one.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Ingress: HAProxy',
  folder: 'Ingress',
  panels: [
    { title: 'Responses', expr: rateOf(RESPONSES, 'proxy'), unit: 'reqps' },
    { title: 'Server errors', expr: rateOf(`${RESPONSES}{code="5xx"}`, 'proxy'), unit: 'reqps' },
    {
      title: 'Average response time',
      expr: 'max by (proxy) (haproxy_backend_response_time_average_seconds)',
      unit: 's',
    },
    { title: 'Open connections', expr: 'sum by (pod) (haproxy_process_current_connections)' },
    { title: 'Responses by class', expr: rateOf(RESPONSES, 'code'), unit: 'reqps' },
    { title: 'Client errors', expr: rateOf(`${RESPONSES}{code="4xx"}`, 'proxy'), unit: 'reqps' },
    {
      title: 'Requests to each frontend',
      expr: rateOf('haproxy_frontend_http_requests_total', 'proxy'),
      unit: 'reqps',
    },
    { title: 'Malformed requests', expr: rateOf('haproxy_frontend_request_errors_total', 'proxy'), unit: 'reqps' },
    { title: 'Denied requests', expr: rateOf('haproxy_frontend_requests_denied_total', 'proxy'), unit: 'reqps' },
    { title: 'Received', expr: rateOf('haproxy_frontend_bytes_in_total', 'proxy'), unit: 'Bps' },
    { title: 'Sent', expr: rateOf('haproxy_frontend_bytes_out_total', 'proxy'), unit: 'Bps' },
    { title: 'Pods that take requests', expr: 'min by (proxy) (haproxy_backend_active_servers)' },
    { title: 'Sessions', expr: 'sum by (proxy) (haproxy_backend_current_sessions)' },
    { title: 'Requests that wait', expr: 'sum by (proxy) (haproxy_backend_current_queue)' },
    {
      title: 'Average time to connect',
      expr: 'max by (proxy) (haproxy_backend_connect_time_average_seconds)',
      unit: 's',
    },
    { title: 'Failed connections a second', expr: rateOf('haproxy_backend_connection_errors_total', 'proxy') },
    { title: 'Retries a second', expr: rateOf('haproxy_backend_retry_warnings_total', 'proxy') },
    { title: 'Broken answers a second', expr: rateOf('haproxy_backend_response_errors_total', 'proxy') },
    { title: 'Failed health checks a second', expr: rateOf('haproxy_server_check_failures_total', 'proxy') },
    { title: 'Reloads a second', expr: rateOf('haproxy_reloads_total', 'pod') },
    { title: 'Configuration not applied', expr: 'max by (pod) (haproxy_unable_to_sync_configuration)' },
    ...podPanels(HAPROXY_NAMESPACE, 'haproxy-ingress.*'),
  ],
};

/** Once for all the controllers of a cluster. */
export function addHaproxyMonitors(scope: Construct): void {
  const labels = named('kubernetes-ingress');
  addMonitors(scope, 'haproxy-ingress', {
    namespace: HAPROXY_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [
      { name: 'haproxy-ingress', of: 'pods', labels, port: 'stat' },
      { name: 'haproxy-ingress-controller', of: 'pods', labels, port: 'admin' },
    ],
    alerts: ALERTS,
  });
}
