import type { Construct } from 'constructs';
import { type Alert, addMonitors, type JsonObject, shareOf, slowestOf } from '../../addon';
import { MONITORING_NAMESPACE, STACK } from './chart';

/**
 * The jobs that a healthy cluster may hide: kubeadm binds the first four to loopback, k3s and managed clusters have no
 * pods for them, and kube-dns has no port where CoreDNS has it.
 */
const HIDEABLE = 'kube-scheduler|kube-controller-manager|kube-etcd|kube-proxy|coredns';

/** The chart's alerts that take a hidden job for a failed one. Ours below take their place. */
const REPLACED = [
  ...['KubeScheduler', 'KubeControllerManager', 'KubeProxy'].flatMap((part) => [
    `${part}Down`,
    `${part}InstanceUnreachable`,
  ]),
  'etcdMembersDown',
  'etcdInsufficientMembers',
  'TargetDown',
];

export const RULE_VALUES: JsonObject = {
  defaultRules: { disabled: Object.fromEntries(REPLACED.map((name) => [name, true])) },
};

/** The chart's rules look for the operator under the name that it would have had without ours. */
export const OPERATOR_JOB: JsonObject = {
  prometheusOperator: {
    serviceMonitor: { relabelings: [{ action: 'replace', targetLabel: 'job', replacement: `${STACK}-operator` }] },
  },
};

const answeredToday = (jobs: string): string => `max_over_time(up{job=~"${jobs}"}[1d]) == 1`;
const byJob = (expr: string): string => `count by (namespace, job, service) (${expr})`;
const ETCD = 'up{job="kube-etcd"}';

const CLUSTER_ALERTS: readonly Alert[] = [
  {
    name: 'TargetDown',
    expr: `${byJob(`up{job!~"${HIDEABLE}"} == 0 or (up == 0 and ${answeredToday(HIDEABLE)})`)} / ${byJob('up')} > 0.1`,
    for: '10m',
    severity: 'warning',
    summary: 'Over a tenth of the targets of {{ $labels.job }} do not answer Prometheus.',
  },
  {
    name: 'ControlPlaneComponentDown',
    expr: `count by (job) (${answeredToday(HIDEABLE)}) unless count by (job) (up == 1)`,
    for: '15m',
    severity: 'critical',
    summary: '{{ $labels.job }} answered Prometheus within the last day, and now no instance does.',
  },
  {
    name: 'ControlPlanePodNotReady',
    expr: 'max by (namespace, pod) (kube_pod_status_ready{namespace="kube-system",condition="true",pod=~"(kube-apiserver|kube-scheduler|kube-controller-manager|etcd)-.+"}) == 0',
    for: '10m',
    severity: 'critical',
    summary: '{{ $labels.pod }} is not ready.',
  },
  {
    name: 'etcdInsufficientMembers',
    expr: `sum by (job) (${ETCD}) <= count by (job) (${ETCD}) / 2 and on (job) ${answeredToday('kube-etcd')}`,
    for: '3m',
    severity: 'critical',
    summary: 'Too few members of etcd answer to make a quorum.',
  },
  {
    name: 'NodeMachineIDCollision',
    expr: 'count by (machine_id) (max by (machine_id, node) (machine_cpu_cores{machine_id!=""})) > 1',
    for: '15m',
    severity: 'warning',
    summary:
      'Several nodes have the machine ID {{ $labels.machine_id }}, from which they may derive the same MAC addresses.',
  },
];

const slowDns = (name: string, histogram: string, what: string): Alert => ({
  name,
  expr: `${slowestOf(histogram, 'namespace, pod')} > 1`,
  for: '15m',
  severity: 'warning',
  summary: `{{ $labels.pod }} takes over a second for one in a hundred ${what}.`,
});

const DNS_ALERTS: readonly Alert[] = [
  {
    name: 'CoreDNSPanic',
    expr: 'increase(coredns_panics_total[10m]) > 0',
    severity: 'critical',
    summary: 'CoreDNS has recovered from a crash.',
  },
  slowDns('CoreDNSSlow', 'coredns_dns_request_duration_seconds', 'queries'),
  slowDns('CoreDNSUpstreamSlow', 'coredns_proxy_request_duration_seconds', 'forwarded queries'),
  {
    name: 'CoreDNSHealthCheckFailing',
    expr: 'rate(coredns_health_request_failures_total[5m]) > 0',
    for: '15m',
    severity: 'warning',
    summary: '{{ $labels.pod }} is too busy to answer its own health check.',
  },
];

const GRAFANA_REQUESTS = 'grafana_http_request_duration_seconds_count';
const GRAFANA_ALERT: Alert = {
  name: 'GrafanaFailureRate',
  // A data source that fails is not Grafana's failure.
  expr: `${shareOf(`${GRAFANA_REQUESTS}{status_code=~"5..",handler!~"/api/(ds|datasources)/.*"}`, GRAFANA_REQUESTS, 'namespace, handler')} > 0.5`,
  for: '10m',
  severity: 'warning',
  summary: 'Grafana answers most requests for {{ $labels.handler }} with a server error.',
};

export function addClusterMonitors(scope: Construct, grafana: boolean): void {
  const namespace = MONITORING_NAMESPACE;
  addMonitors(scope, 'coredns', { namespace, scrapes: [], alerts: DNS_ALERTS });
  addMonitors(scope, 'cluster', {
    namespace,
    scrapes: [],
    alerts: [...CLUSTER_ALERTS, ...(grafana ? [GRAFANA_ALERT] : [])],
  });
}
