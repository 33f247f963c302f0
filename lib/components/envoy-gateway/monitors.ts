import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, podPanels, rateOf } from '../../addon';
import { CONTROLLER_LABELS, ENVOY_NAMESPACE as namespace, PROXY_LABELS } from './chart';

/** Envoy Gateway makes a cluster for each rule of a route, and names it after them. */
const ROUTES = `namespace="${namespace}",envoy_cluster_name=~"httproute/.+"`;
const BY_ROUTE = 'envoy_cluster_name';
const RESPONSES = rateOf(`envoy_cluster_upstream_rq_xx{${ROUTES}}`, BY_ROUTE);
const ERRORS = rateOf(`envoy_cluster_upstream_rq_xx{${ROUTES},envoy_response_code_class="5"}`, BY_ROUTE);

const ALERTS: readonly Alert[] = [
  {
    name: 'RouteFailing',
    expr: `${ERRORS} / ${RESPONSES} > 0.1`,
    for: '15m',
    severity: 'warning',
    summary: 'Over a tenth of the requests to {{ $labels.envoy_cluster_name }} end in a server error.',
  },
  {
    name: 'GatewayCutOffFromController',
    expr: `envoy_control_plane_connected_state{namespace="${namespace}"} == 0`,
    for: '15m',
    severity: 'critical',
    summary: '{{ $labels.pod }} cannot reach Envoy Gateway, so it learns of no new route, pod or certificate.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Gateway: Envoy',
  folder: 'Ingress',
  panels: [
    { title: 'Requests', expr: RESPONSES, unit: 'reqps' },
    { title: 'Server errors', expr: ERRORS, unit: 'reqps' },
    { title: 'Healthy pods', expr: `min by (${BY_ROUTE}) (envoy_cluster_membership_healthy{${ROUTES}})` },
    ...podPanels(namespace, '.+'),
  ],
};

export function addEnvoyMonitors(scope: Construct): void {
  addMonitors(scope, 'envoy-gateway', {
    namespace,
    scrapes: [
      { name: 'envoy-gateway', of: 'pods', labels: CONTROLLER_LABELS, port: 'metrics' },
      { name: 'envoy', of: 'pods', labels: PROXY_LABELS, port: 'metrics', path: '/stats/prometheus' },
    ],
    alerts: ALERTS,
    dashboard: DASHBOARD,
  });
}
