import { type Appended, isEnabled, mounts, type Requests, type Sizing } from '../../addon';
import { ALERTMANAGER, PROMETHEUS, STACK } from './chart';
import type { StackSwitches } from './switches';

const BUDGET = { podDisruptionBudget: { enabled: true } };

/** The exporters and the operator have one replica: a second would report, or do, everything twice. */
const COLLECTOR: Sizing = {
  name: STACK,
  requests: {
    'prometheus.prometheusSpec.resources': ['500m', '400Mi'],
    'prometheusOperator.resources': ['100m', '100Mi'],
    'prometheusOperator.prometheusConfigReloader.resources': ['10m', '50Mi'],
    'prometheusOperator.admissionWebhooks.patch.resources': ['10m', '20Mi'],
  },
  priority: ['prometheus.prometheusSpec', 'prometheusOperator', 'prometheusOperator.admissionWebhooks.patch'].map(
    (part) => `${part}.priorityClassName`,
  ),
};

const exporter = (subchart: string, requests: Requests): Sizing => ({
  name: STACK,
  requests: { [`${subchart}.resources`]: requests },
  priority: [`${subchart}.priorityClassName`],
});

const AGENT: Sizing = { name: STACK, workloads: [{ at: 'prometheus.prometheusSpec', replicas: [1, 2, 2] }] };

const STORING: Sizing = {
  name: STACK,
  workloads: [
    {
      name: PROMETHEUS,
      at: 'prometheus',
      key: 'prometheusSpec.replicas',
      replicas: [1, 1, 2],
      budget: BUDGET,
      guard:
        'Each replica has a volume of its own. A new one starts empty, so graphs of the time before have gaps when it answers; the volume of one that goes stays until you delete it.',
    },
  ],
};

const ALERTS: Sizing = {
  name: STACK,
  requests: { 'alertmanager.alertmanagerSpec.resources': ['10m', '100Mi'] },
  priority: ['alertmanager.alertmanagerSpec.priorityClassName'],
  workloads: [
    { name: ALERTMANAGER, at: 'alertmanager', key: 'alertmanagerSpec.replicas', replicas: [1, 1, 3], budget: BUDGET },
  ],
};

/** It has one replica, since each would have a database of its own. It is read-only, as KFD runs it. */
const GRAFANA: Sizing = {
  name: STACK,
  requests: { 'grafana.resources': ['100m', '256Mi'], 'grafana.sidecar.resources': ['50m', '100Mi'] },
  priority: ['grafana.priorityClassName'],
  defaults: () => ({
    'grafana.containerSecurityContext.readOnlyRootFilesystem': true,
    'grafana.sidecar.securityContext.readOnlyRootFilesystem': true,
  }),
  appended: ({ given }): Appended =>
    ['extraEmptyDirMounts', 'extraVolumeMounts'].some((key) => mounts(given(`grafana.${key}`), '/tmp'))
      ? {}
      : { 'grafana.extraEmptyDirMounts': [{ name: 'writable', mountPath: '/tmp' }] },
};

/** Without the replicas of Prometheus. */
export function collectorSizing(switches: StackSwitches): Sizing[] {
  return [
    COLLECTOR,
    isEnabled(switches.kubeStateMetrics) && exporter('kube-state-metrics', ['10m', '190Mi']),
    isEnabled(switches.nodeExporter) && exporter('prometheus-node-exporter', ['100m', '50Mi']),
  ].filter((sizing) => sizing !== false);
}

export function stackSizing(storing: boolean, switches: StackSwitches): Sizing[] {
  return [
    ...collectorSizing(switches),
    storing ? STORING : AGENT,
    storing && isEnabled(switches.alertmanager) && ALERTS,
    storing && isEnabled(switches.grafana) && GRAFANA,
  ].filter((sizing) => sizing !== false);
}
