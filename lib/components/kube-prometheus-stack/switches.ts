import {
  type ChartFacts,
  type ChartPart,
  deepMerge,
  isEnabled,
  type JsonObject,
  type Switch,
  type Traffic,
  withoutParts,
} from '../../addon';

type PartName = 'alertmanager' | 'grafana' | 'kubeStateMetrics' | 'nodeExporter';

export type StackSwitches = { readonly [name in PartName | 'prometheusOperatorCrds']?: Switch };

interface StackPart extends ChartPart {
  /** Its key in the chart's values, where that is not the key of its switch. */
  readonly subchart?: string;
  readonly traffic: string;
  /** What else would refer to it, or alert on its absence. */
  readonly values?: JsonObject;
}

const PARTS: Readonly<Record<PartName, StackPart>> = {
  alertmanager: {
    objects: /alertmanager/,
    images: /\/alertmanager\b/,
    traffic: 'alertmanager',
    values: {
      defaultRules: { rules: { alertmanager: false }, disabled: { PrometheusNotConnectedToAlertmanagers: true } },
      grafana: { sidecar: { datasources: { alertmanager: { enabled: false } } } },
    },
  },
  grafana: {
    objects: /grafana|^ConfigMap kube-prometheus-stack-/,
    images: /\/(grafana|k8s-sidecar)\b/,
    traffic: 'grafana',
  },
  kubeStateMetrics: {
    objects: /kube-state-metrics/,
    images: /kube-state-metrics/,
    subchart: 'kube-state-metrics',
    traffic: 'kube-state-metrics',
    values: { defaultRules: { rules: { kubeStateMetrics: false } } },
  },
  nodeExporter: {
    objects: /node-exporter|^ConfigMap kube-prometheus-stack-(nodes|node-.*rsrc-use)$/,
    images: /node-exporter|kube-rbac-proxy/,
    subchart: 'prometheus-node-exporter',
    traffic: 'node-exporter',
    values: { defaultRules: { rules: { nodeExporterAlerting: false, nodeExporterRecording: false } } },
  },
};

function switchedOff(switches: StackSwitches): [string, StackPart][] {
  return Object.entries(PARTS).filter(([name]) => !isEnabled(switches[name as PartName]));
}

export function switchedFacts(facts: ChartFacts, switches: StackSwitches): ChartFacts {
  return withoutParts(
    facts,
    switchedOff(switches).map(([, part]) => part),
  );
}

/** Of our values for a part that is off, only its switch remains. */
export function switchedValues(values: JsonObject, switches: StackSwitches): JsonObject {
  const off = switchedOff(switches);
  const replaced = off.flatMap(([name, { subchart }]) => [
    [name, { enabled: false }],
    ...(subchart ? [[subchart, undefined]] : []),
  ]);
  return { ...deepMerge(values, ...off.map(([, part]) => part.values)), ...Object.fromEntries(replaced) };
}

export function switchedTraffic(traffic: readonly Traffic[], switches: StackSwitches): Traffic[] {
  return traffic.filter(({ name }) => !switchedOff(switches).some(([, part]) => part.traffic === name));
}
