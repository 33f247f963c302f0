import type { Construct } from 'constructs';
import type { Scrape } from '../../addon';
import {
  type Alert,
  addMonitors,
  type DashboardMetadata,
  type JsonObject,
  listAt,
  mapAt,
  named,
  type ReleaseOverrides,
  rateOf,
} from '../../addon';
import { type LoopbackMetrics, metricsProxy, proxiedScrape } from '../metrics-proxy';
import { CILIUM_NAMESPACE } from './chart';

const namespace = CILIUM_NAMESPACE;

/** With the labels that the chart's dashboards select by. */
const AGENT: LoopbackMetrics = {
  name: 'cilium-agent',
  namespace,
  podLabels: named('cilium-agent'),
  port: 9962,
  relabelings: [{ targetLabel: 'k8s_app', podLabel: 'k8s-app' }],
};
const HUBBLE: LoopbackMetrics = { ...AGENT, name: 'hubble', port: 9965 };
const OPERATOR: LoopbackMetrics = {
  name: 'cilium-operator',
  namespace,
  podLabels: named('cilium-operator'),
  port: 9963,
  relabelings: [{ targetLabel: 'io_cilium_app', podLabel: 'io.cilium/app' }],
};
const RELAY: Scrape = { name: 'hubble-relay', of: 'pods', labels: named('hubble-relay'), port: 'prometheus' };

const ALERTS: readonly Alert[] = [
  {
    name: 'CiliumEndpointsNotRegenerating',
    expr: `${rateOf('cilium_endpoint_regenerations_total{outcome=~"fail.*"}', 'namespace, pod')} > 0`,
    for: '15m',
    severity: 'warning',
    summary: '{{ $labels.pod }} keeps failing to program the network of some of its pods.',
  },
  {
    name: 'CiliumControllersFailing',
    expr: 'max by (namespace, pod) (cilium_controllers_failing) > 0',
    for: '30m',
    severity: 'warning',
    summary: 'A background task of {{ $labels.pod }} keeps failing: cilium-dbg status names it.',
  },
  {
    name: 'CiliumMapAlmostFull',
    expr: 'max by (namespace, pod, map_name) (cilium_bpf_map_pressure) > 0.9',
    for: '15m',
    severity: 'warning',
    summary: 'The BPF map {{ $labels.map_name }} of {{ $labels.pod }} is over nine tenths full.',
  },
];

/**
 * The chart can only bind these ports to every address of the node, and a flag wins over its config. A list in the user's
 * values replaces ours, so the flags go in front of the user's own.
 */
export function withMetricsOnLoopback(hubble: boolean, overrides: ReleaseOverrides = {}): ReleaseOverrides {
  const values = mapAt(overrides.values);
  const operator = mapAt(values.operator);
  const flag = (name: string, { port }: LoopbackMetrics): string => `--${name}=127.0.0.1:${port}`;
  const agentFlags = [flag('prometheus-serve-addr', AGENT), ...(hubble ? [flag('hubble-metrics-server', HUBBLE)] : [])];
  const operatorFlags = [flag('operator-prometheus-serve-addr', OPERATOR)];
  return {
    ...overrides,
    values: {
      ...values,
      extraArgs: [...agentFlags, ...listAt(values.extraArgs)],
      operator: { ...operator, extraArgs: [...operatorFlags, ...listAt(operator.extraArgs)] },
    },
  };
}

export function ciliumDashboardValues({ labels, annotations }: DashboardMetadata, hubble: boolean): JsonObject {
  const [label, labelValue] = Object.entries(labels)[0] ?? [];
  const dashboards = { enabled: true, label, labelValue, annotations };
  return { dashboards, operator: { dashboards }, hubble: hubble ? { metrics: { dashboards } } : undefined };
}

export function addCiliumMonitors(scope: Construct, hubble: boolean): void {
  const sources = [AGENT, OPERATOR, ...(hubble ? [HUBBLE] : [])];
  addMonitors(scope, 'cilium', {
    namespace,
    scrapes: [...sources.map(proxiedScrape), ...(hubble ? [RELAY] : [])],
    alerts: ALERTS,
  })?.add(...metricsProxy(scope, 'cilium-metrics-proxy', namespace, sources));
}
