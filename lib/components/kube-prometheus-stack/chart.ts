import type { Alias, ChartFacts, ChartImage, RepositoryChart } from '../../addon';
import { recorded, servicePort } from '../recorded';

export const MONITORING_NAMESPACE = 'monitoring';
export const PROMETHEUS_COMMUNITY = 'https://prometheus-community.github.io/helm-charts';

export const STACK = 'kube-prometheus-stack';
export const STACK_CHART: RepositoryChart = { repository: PROMETHEUS_COMMUNITY, name: STACK, version: '88.5.3' };
export const CRDS_CHART: RepositoryChart = {
  repository: PROMETHEUS_COMMUNITY,
  name: 'prometheus-operator-crds',
  version: '31.0.1',
};

/** The names of the custom resources, and of their Services. */
export const PROMETHEUS = `${STACK}-prometheus`;
export const ALERTMANAGER = `${STACK}-alertmanager`;
export const PROMETHEUS_PORT = servicePort(STACK_CHART, PROMETHEUS);
export const ALERTMANAGER_PORT = servicePort(STACK_CHART, ALERTMANAGER);
/** Our choice, which is KFD's. */
export const GRAFANA_PORT = 3000;
export const PROMETHEUS_HOST = `${PROMETHEUS}.${MONITORING_NAMESPACE}.svc`;

export const CRDS_FACTS = recorded(CRDS_CHART, {
  packedSize: 630_000,
});

const prefixed = (names: string): string[] => names.split(/\s+/).map((name) => `${STACK}-${name}`);

const CONTROL_PLANE = prefixed('coredns kube-controller-manager kube-etcd kube-proxy kube-scheduler');

// `global.imageRegistry` would do for one mirror, but not for a mirror per upstream registry.
const image = (name: string, key: string): ChartImage => ({ image: name, registryKeys: [`${key}.registry`] });

const COLLECTOR_IMAGES = [
  image(`quay.io/prometheus-operator/prometheus-operator`, 'prometheusOperator.image'),
  image(`quay.io/prometheus-operator/prometheus-config-reloader`, 'prometheusOperator.prometheusConfigReloader.image'),
  image('ghcr.io/jkroepke/kube-webhook-certgen', 'prometheusOperator.admissionWebhooks.patch.image'),
  image('quay.io/thanos/thanos', 'prometheusOperator.thanosImage'),
  image('quay.io/prometheus/prometheus', 'prometheus.prometheusSpec.image'),
  image('quay.io/prometheus/node-exporter', 'prometheus-node-exporter.image'),
  image('quay.io/brancz/kube-rbac-proxy', 'prometheus-node-exporter.kubeRBACProxy.image'),
  image('registry.k8s.io/kube-state-metrics/kube-state-metrics', 'kube-state-metrics.image'),
];

const UI_IMAGES = [
  image('quay.io/prometheus/alertmanager', 'alertmanager.alertmanagerSpec.image'),
  image('docker.io/grafana/grafana', 'grafana.image'),
  image('quay.io/kiwigrid/k8s-sidecar', 'grafana.sidecar.image'),
];

const OPERATOR_ALIAS: Alias = {
  kind: 'Deployment',
  name: 'prometheus-operator',
  kfdName: 'prometheus-operator',
  containers: { 'prometheus-operator': STACK },
};

const GRAFANA_ALIAS: Alias = {
  kind: 'Deployment',
  name: 'grafana',
  kfdName: 'grafana',
  containers: { 'datasource-sidecar': 'grafana-sc-datasources', 'dashboard-sidecar': 'grafana-sc-dashboard' },
};

const PROGRAMS = ['prometheus-operator', 'kube-state-metrics', 'node-exporter', PROMETHEUS];

/** The record is of the whole stack. */
const AGENT_OBJECTS: ChartFacts['renders'] = {
  ClusterRole: PROGRAMS,
  ClusterRoleBinding: PROGRAMS,
  ConfigMap: ['node-exporter-rbac-config', 'kube-state-metrics-customresourcestate-config'],
  DaemonSet: ['node-exporter'],
  Deployment: ['prometheus-operator', 'kube-state-metrics'],
  MutatingWebhookConfiguration: [`${STACK}-admission`],
  ValidatingWebhookConfiguration: [`${STACK}-admission`],
  Service: [...PROGRAMS, ...CONTROL_PLANE],
  ServiceAccount: PROGRAMS,
  ServiceMonitor: [...PROGRAMS, ...CONTROL_PLANE, ...prefixed('apiserver kubelet')],
  PrometheusAgent: [PROMETHEUS],
};

function factsOf(agent: boolean): ChartFacts {
  return recorded(STACK_CHART, {
    minKubernetes: '1.25',
    packedSize: 1_450_000,
    needs: ['monitoring.coreos.com'],
    ...(agent && { renders: AGENT_OBJECTS }),
    aliases: agent
      ? [OPERATOR_ALIAS, { kind: 'PrometheusAgent', name: PROMETHEUS, kfdName: 'sender' }]
      : [
          OPERATOR_ALIAS,
          GRAFANA_ALIAS,
          { kind: 'Prometheus', name: PROMETHEUS, kfdName: 'k8s' },
          { kind: 'Alertmanager', name: ALERTMANAGER, kfdName: 'main' },
          ...['Service', 'ServiceAccount', 'ServiceMonitor'].flatMap((kind) => [
            { kind, name: PROMETHEUS, kfdName: 'prometheus-k8s' },
            { kind, name: ALERTMANAGER, kfdName: 'alertmanager-main' },
          ]),
          { kind: 'ClusterRole', name: PROMETHEUS, kfdName: 'prometheus-k8s' },
        ],
    images: [...COLLECTOR_IMAGES, ...(agent ? [] : UI_IMAGES)],
    pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
  });
}

export const STACK_FACTS = factsOf(false);
export const AGENT_FACTS = factsOf(true);
