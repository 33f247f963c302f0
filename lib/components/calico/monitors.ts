import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, podPanels, rateOf, type Scrape, shareOf } from '../../addon';
import { type LoopbackMetrics, metricsProxy, proxiedScrape } from '../metrics-proxy';
import { CALICO_NAMESPACE, TIGERA_NAMESPACE } from './chart';
import { FELIX_METRICS_PORT } from './values';

const namespace = CALICO_NAMESPACE;

/** The Service that the operator makes for `typhaMetricsPort`. */
export const TYPHA_METRICS = 'calico-typha-metrics';

const FELIX: LoopbackMetrics = {
  name: 'calico-node',
  namespace,
  podLabels: { 'k8s-app': 'calico-node' },
  port: FELIX_METRICS_PORT,
};
const TYPHA: Scrape = {
  name: 'calico-typha',
  of: 'services',
  labels: { 'k8s-app': TYPHA_METRICS },
  port: TYPHA_METRICS,
};

/** Felix retries, and has a few errors at each start. */
function failing(name: string, counter: string, action: string): Alert {
  return {
    name,
    expr: `increase(${counter}[1h]) > 5`,
    for: '1h',
    severity: 'warning',
    summary: `{{ $labels.pod }} keeps failing to ${action}.`,
  };
}

function slow(name: string, summary: string, action: string): Alert {
  return {
    name,
    expr: `${shareOf(`${summary}_sum`, `${summary}_count`, 'namespace, pod')} > 0.1`,
    for: '10m',
    severity: 'warning',
    summary: `{{ $labels.pod }} takes over 100 ms to ${action}.`,
  };
}

const FELIX_ALERTS: readonly Alert[] = [
  failing('CalicoDataplaneFailing', 'felix_int_dataplane_failures', "apply changes to its node's network"),
  failing('CalicoIpsetFailing', 'felix_ipset_errors', 'update IP sets'),
  failing('CalicoIptablesReadFailing', 'felix_iptables_save_errors', 'read iptables'),
  failing('CalicoIptablesWriteFailing', 'felix_iptables_restore_errors', 'write iptables'),
  failing('CalicoNftablesFailing', 'felix_nft_errors', 'write nftables'),
  failing('CalicoLoggingFailing', 'felix_log_errors', 'write its log'),
];

const TYPHA_ALERTS: readonly Alert[] = [
  slow('TyphaPingSlow', 'typha_ping_latency', 'hear back from the nodes'),
  slow('TyphaWriteSlow', 'typha_client_write_latency_secs', 'send an update to a node'),
  failing('TyphaLoggingFailing', 'typha_log_errors', 'write its log'),
];

const DASHBOARD: Dashboard = {
  title: 'Network: Calico',
  folder: 'Networking',
  panels: [
    { title: 'In sync with the datastore (3 is yes)', expr: 'min by (pod) (felix_resync_state)' },
    { title: 'Resyncs a second', expr: rateOf('felix_resyncs_started', 'pod') },
    { title: 'Endpoints', expr: 'max by (pod) (felix_active_local_endpoints)' },
    { title: 'Policies in force', expr: 'max by (pod) (felix_active_local_policies)' },
    {
      title: 'Time to apply a change, 99th percentile',
      expr: 'max by (pod) (felix_int_dataplane_apply_time_seconds{quantile="0.99"})',
      unit: 's',
    },
    { title: 'Failed changes a second', expr: rateOf('felix_int_dataplane_failures', 'pod') },
    { title: 'iptables rules', expr: 'sum by (pod) (felix_iptables_rules)' },
    { title: 'iptables errors a second', expr: rateOf('felix_iptables_restore_errors', 'pod') },
    { title: 'nftables rules', expr: 'sum by (pod) (felix_nft_rules)' },
    { title: 'IP set errors a second', expr: rateOf('felix_ipset_errors', 'pod') },
    ...podPanels(namespace, 'calico-.+'),
  ],
};

const TYPHA_PANELS: Dashboard['panels'] = [
  { title: 'Typha: nodes connected', expr: 'sum by (pod) (typha_connections_active)' },
  { title: 'Typha: connections dropped a second', expr: rateOf('typha_connections_dropped', 'pod') },
  {
    title: 'Typha: time to hear back from a node',
    expr: shareOf('typha_ping_latency_sum', 'typha_ping_latency_count', 'pod'),
    unit: 's',
  },
];

/** Not kube-controllers, which the operator's own network policy closes to any Prometheus but Tigera's. */
export function addCalicoMonitors(scope: Construct, typha: boolean): void {
  // The proxy is outside Calico's namespace, whose pull Secrets the operator owns.
  addMonitors(scope, 'calico', {
    namespace,
    dashboard: { ...DASHBOARD, panels: [...DASHBOARD.panels, ...(typha ? TYPHA_PANELS : [])] },
    scrapes: [proxiedScrape(FELIX), ...(typha ? [TYPHA] : [])],
    alerts: [...FELIX_ALERTS, ...(typha ? TYPHA_ALERTS : [])],
  })?.add(...metricsProxy(scope, 'calico-metrics-proxy', TIGERA_NAMESPACE, [FELIX]));
}
