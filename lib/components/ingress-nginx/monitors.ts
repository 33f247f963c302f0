import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, podPanels, rateOf, slowestOf } from '../../addon';
import { NGINX_NAMESPACE } from './chart';

const METRIC = 'nginx_ingress_controller';
const BY_INGRESS = 'namespace, exported_namespace, ingress';
const INGRESS = 'Ingress {{ $labels.exported_namespace }}/{{ $labels.ingress }}';

const ALERTS: readonly Alert[] = [
  {
    name: 'NginxIngressDown',
    expr: `absent(${METRIC}_build_info{namespace="${NGINX_NAMESPACE}"})`,
    for: '15m',
    severity: 'critical',
    summary: 'No nginx controller answers Prometheus.',
  },
  {
    name: 'NginxIngressFailedReload',
    expr: `${METRIC}_config_last_reload_successful == 0`,
    for: '10m',
    severity: 'warning',
    summary: '{{ $labels.pod }} refused its newest configuration and still serves an older one.',
  },
  {
    name: 'NginxIngressFailureRate',
    expr: `sum by (${BY_INGRESS}) (rate(${METRIC}_requests{status=~"5.."}[5m])) / sum by (${BY_INGRESS}) (rate(${METRIC}_requests[5m])) > 0.1`,
    for: '10m',
    severity: 'critical',
    summary: `${INGRESS} answers more than a tenth of its requests with a server error.`,
  },
  {
    name: 'NginxIngressLatencyTooHigh',
    expr: `histogram_quantile(0.5, sum by (${BY_INGRESS}, le) (rate(${METRIC}_request_duration_seconds_bucket[5m]))) > 5`,
    for: '10m',
    severity: 'warning',
    summary: `${INGRESS} takes over five seconds for half of its requests.`,
  },
  {
    name: 'NginxIngressCertificateExpiration',
    expr: `min by (namespace, host) (${METRIC}_ssl_expire_time_seconds) - time() < 7 * 86400`,
    for: '1h',
    severity: 'warning',
    summary: 'The certificate of {{ $labels.host }} has less than a week left.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Ingress: nginx',
  folder: 'Ingress',
  panels: [
    { title: 'Requests', expr: rateOf(`${METRIC}_requests`, 'exported_namespace, ingress'), unit: 'reqps' },
    {
      title: 'Server errors',
      expr: rateOf(`${METRIC}_requests{status=~"5.."}`, 'exported_namespace, ingress'),
      unit: 'reqps',
    },
    {
      title: 'Response time, 99th percentile',
      expr: slowestOf(`${METRIC}_request_duration_seconds`, 'exported_namespace, ingress'),
      unit: 's',
    },
    { title: 'Newest configuration loaded', expr: `min by (pod) (${METRIC}_config_last_reload_successful)` },
    { title: 'Responses by status', expr: rateOf(`${METRIC}_requests`, 'status'), unit: 'reqps' },
    {
      title: 'Client errors',
      expr: rateOf(`${METRIC}_requests{status=~"4.."}`, 'exported_namespace, ingress'),
      unit: 'reqps',
    },
    {
      title: 'Time to connect to a pod, 99th percentile',
      expr: slowestOf(`${METRIC}_connect_duration_seconds`, 'exported_namespace, ingress'),
      unit: 's',
    },
    {
      title: 'Time for a pod to answer, 99th percentile',
      expr: slowestOf(`${METRIC}_response_duration_seconds`, 'exported_namespace, ingress'),
      unit: 's',
    },
    { title: 'Received', expr: rateOf(`${METRIC}_request_size_sum`, 'exported_namespace, ingress'), unit: 'Bps' },
    { title: 'Sent', expr: rateOf(`${METRIC}_response_size_sum`, 'exported_namespace, ingress'), unit: 'Bps' },
    {
      title: 'Time left of each certificate',
      expr: `min by (host) (${METRIC}_ssl_expire_time_seconds) - time()`,
      unit: 's',
    },
    ...podPanels(NGINX_NAMESPACE, '.+'),
  ],
};

/** Once for all the controllers of a cluster. */
export function addNginxMonitors(scope: Construct): void {
  const labels = { 'app.kubernetes.io/name': 'ingress-nginx', 'app.kubernetes.io/component': 'controller' };
  addMonitors(scope, 'ingress-nginx', {
    namespace: NGINX_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'ingress-nginx-controller', of: 'pods', labels, port: 'metrics' }],
    alerts: ALERTS,
  });
}
