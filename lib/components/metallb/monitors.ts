import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, instance, podPanels } from '../../addon';
import { METALLB_METRICS_PORT, METALLB_NAMESPACE as namespace } from './chart';

const SHARE_IN_USE = 'max by (pool) (metallb_allocator_addresses_in_use_total / metallb_allocator_addresses_total)';

const ALERTS: readonly Alert[] = [
  {
    name: 'MetalLbConfigRefused',
    expr: 'metallb_k8s_client_config_stale_bool == 1',
    for: '15m',
    severity: 'warning',
    summary: '{{ $labels.pod }} cannot load the current pools and peers, and still runs with earlier ones.',
  },
  {
    name: 'MetalLbPeerLost',
    expr: 'metallb_bgp_session_up == 0',
    for: '5m',
    severity: 'critical',
    summary: '{{ $labels.pod }} has no BGP session with {{ $labels.peer }}.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'MetalLB',
  folder: 'Ingress',
  panels: [
    { title: 'Addresses in use', expr: SHARE_IN_USE, unit: 'percentunit' },
    { title: 'BGP sessions that are up', expr: 'sum by (peer) (metallb_bgp_session_up)' },
    ...podPanels(namespace, '.+'),
  ],
};

export function addMetalLbMonitors(scope: Construct): void {
  const name = 'metallb-metrics';
  const labels = { 'app.kubernetes.io/name': name };
  // The metrics ask for a token, which only a ServiceMonitor can send, and the chart has no Service for them.
  addMonitors(scope, 'metallb', {
    namespace,
    scrapes: [{ name: 'metallb', of: 'services', labels, port: 'metrics', authenticated: true }],
    alerts: ALERTS,
    dashboard: DASHBOARD,
  })?.add({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace, labels },
    spec: {
      clusterIP: 'None',
      selector: instance('metallb'),
      ports: [{ name: 'metrics', port: METALLB_METRICS_PORT }],
    },
  });
}
