import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, named, rateOf } from '../../addon';
import { HAPROXY_NAMESPACE } from './chart';

const RESPONSES = 'haproxy_backend_http_responses_total';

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
];

const DASHBOARD: Dashboard = {
  title: 'Ingress: HAProxy',
  panels: [
    { title: 'Responses', expr: rateOf(RESPONSES, 'proxy'), unit: 'reqps' },
    { title: 'Server errors', expr: rateOf(`${RESPONSES}{code="5xx"}`, 'proxy'), unit: 'reqps' },
    {
      title: 'Average response time',
      expr: 'max by (proxy) (haproxy_backend_response_time_average_seconds)',
      unit: 's',
    },
    { title: 'Open connections', expr: 'sum by (pod) (haproxy_process_current_connections)' },
  ],
};

/** Once for all the controllers of a cluster. */
export function addHaproxyMonitors(scope: Construct): void {
  const labels = named('kubernetes-ingress');
  addMonitors(scope, 'haproxy-ingress', {
    namespace: HAPROXY_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'haproxy-ingress', of: 'pods', labels, port: 'stat' }],
    alerts: ALERTS,
  });
}
