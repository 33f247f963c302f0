import { isIPv6 } from 'node:net';
import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, type JsonObject, type KubernetesObject, rateOf } from '../../addon';
import { MONITORING_NAMESPACE } from './chart';
import type { EtcdService, LoadBalancerHosts } from './machine-props';

const namespace = MONITORING_NAMESPACE;
const ETCD_PORT = 2378;
const HAPROXY_PORT = 8405;
const LOAD_BALANCER = 'haproxy-lb';

const ofLoadBalancers = (metric: string): string => `haproxy_${metric}{job="${LOAD_BALANCER}"}`;

const ALERTS: readonly Alert[] = [
  {
    name: 'LoadBalancerDown',
    expr: `up{job="${LOAD_BALANCER}"} == 0`,
    for: '5m',
    severity: 'critical',
    summary: 'The load balancer {{ $labels.instance }} does not answer Prometheus.',
  },
  {
    name: 'LoadBalancerServerDown',
    expr: `haproxy_server_status{job="${LOAD_BALANCER}",state="DOWN"} == 1`,
    for: '10m',
    severity: 'warning',
    summary: 'The load balancer {{ $labels.instance }} cannot reach {{ $labels.server }} of {{ $labels.proxy }}.',
  },
  {
    name: 'LoadBalancerBackendDown',
    expr: `haproxy_backend_status{job="${LOAD_BALANCER}",state="DOWN"} == 1`,
    for: '2m',
    severity: 'critical',
    summary: 'The load balancer {{ $labels.instance }} reaches no server of {{ $labels.proxy }}.',
  },
];

const BY_PROXY = 'instance, proxy';

const DASHBOARD: Dashboard = {
  title: 'Load balancers',
  folder: 'Ingress',
  panels: [
    { title: 'Servers that are up', expr: `min by (${BY_PROXY}) (${ofLoadBalancers('backend_active_servers')})` },
    { title: 'Sessions', expr: `sum by (${BY_PROXY}) (${ofLoadBalancers('frontend_current_sessions')})` },
    { title: 'Received', expr: rateOf(ofLoadBalancers('frontend_bytes_in_total'), BY_PROXY), unit: 'Bps' },
    { title: 'Sent', expr: rateOf(ofLoadBalancers('frontend_bytes_out_total'), BY_PROXY), unit: 'Bps' },
    {
      title: 'Failed connections a second',
      expr: rateOf(ofLoadBalancers('backend_connection_errors_total'), BY_PROXY),
    },
  ],
};

export function addLoadBalancerMonitors(scope: Construct, { hosts, port = HAPROXY_PORT }: LoadBalancerHosts): void {
  addMonitors(scope, LOAD_BALANCER, { namespace, scrapes: [], alerts: ALERTS, dashboard: DASHBOARD })?.add(
    scrapeConfig(LOAD_BALANCER, LOAD_BALANCER, hosts, port),
  );
}

/** The job is the chart's own, so that etcd's alerts and dashboard find it. */
export function addEtcdMonitors(scope: Construct, { hosts, port = ETCD_PORT }: EtcdService): void {
  const name = 'external-etcd';
  if (hosts) addMonitors(scope, name, { namespace, scrapes: [] })?.add(scrapeConfig(name, 'kube-etcd', hosts, port));
}

/** With no pod of its own, etcd is found through the API server's, which has its node's address. */
export function etcdValues({ hosts, port = ETCD_PORT }: EtcdService): JsonObject | undefined {
  if (hosts) return undefined;
  return { kubeEtcd: { service: { port, targetPort: port, selector: { component: 'kube-apiserver' } } } };
}

function scrapeConfig(name: string, job: string, hosts: readonly string[], port: number): KubernetesObject {
  const targets = hosts.map((host) => `${isIPv6(host) ? `[${host}]` : host}:${port}`);
  return {
    apiVersion: 'monitoring.coreos.com/v1alpha1',
    kind: 'ScrapeConfig',
    metadata: { name, namespace },
    spec: { staticConfigs: [{ labels: { job }, targets }] },
  };
}
