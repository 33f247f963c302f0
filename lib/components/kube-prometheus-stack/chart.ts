import type { Alias, ChartFacts, ChartImage, RepositoryChart } from '../../addon';

export const MONITORING_NAMESPACE = 'monitoring';
export const PROMETHEUS_COMMUNITY = 'https://prometheus-community.github.io/helm-charts';

export const STACK = 'kube-prometheus-stack';
export const STACK_CHART: RepositoryChart = { repository: PROMETHEUS_COMMUNITY, name: STACK, version: '88.5.3' };
export const CRDS_CHART: RepositoryChart = {
  repository: PROMETHEUS_COMMUNITY,
  name: 'prometheus-operator-crds',
  version: '31.0.1',
};
const OPERATOR_VERSION = 'v0.93.1';

/** The names of the custom resources, and of their Services. */
export const PROMETHEUS = `${STACK}-prometheus`;
export const ALERTMANAGER = `${STACK}-alertmanager`;
export const PROMETHEUS_PORT = 9090;
export const ALERTMANAGER_PORT = 9093;
export const GRAFANA_PORT = 3000;
export const PROMETHEUS_HOST = `${PROMETHEUS}.${MONITORING_NAMESPACE}.svc`;

export const CRDS_FACTS: ChartFacts = {
  provides: ['monitoring.coreos.com'],
  templatesCrds: true,
  renders: {},
  packedSize: 630_000,
};

const prefixed = (names: string): string[] => names.split(/\s+/).map((name) => `${STACK}-${name}`);

const CONTROL_PLANE = prefixed('coredns kube-controller-manager kube-etcd kube-proxy kube-scheduler');

const DASHBOARDS = prefixed(`alertmanager-overview apiserver cluster-total controller-manager etcd grafana-overview
  k8s-coredns k8s-resources-cluster k8s-resources-multicluster k8s-resources-namespace k8s-resources-node
  k8s-resources-nodes-overview k8s-resources-pod k8s-resources-workload k8s-resources-workloads-namespace kubelet
  namespace-by-pod namespace-by-workload node-cluster-rsrc-use node-rsrc-use nodes persistentvolumesusage pod-total
  prometheus proxy scheduler workload-total`);

const RULES = prefixed(`alertmanager.rules config-reloaders etcd general.rules k8s.rules.container-cpu-usage-seconds-tot
  k8s.rules.container-memory-cache k8s.rules.container-memory-rss k8s.rules.container-memory-swap
  k8s.rules.container-memory-working-set-by k8s.rules.container-resource k8s.rules.pod-owner
  kube-apiserver-availability.rules kube-apiserver-burnrate.rules kube-apiserver-histogram.rules kube-apiserver-slos
  kube-prometheus-general.rules kube-prometheus-node-recording.rules kube-scheduler.rules kube-state-metrics
  kubelet.rules kubernetes-apps kubernetes-resources kubernetes-storage kubernetes-system kubernetes-system-apiserver
  kubernetes-system-controller-manager kubernetes-system-kube-proxy kubernetes-system-kubelet
  kubernetes-system-scheduler node-exporter node-exporter.rules node-network node.rules prometheus prometheus-operator`);

// `global.imageRegistry` would do for one mirror, but not for a mirror per upstream registry.
const image = (name: string, key: string): ChartImage => ({ image: name, registryKeys: [`${key}.registry`] });

const COLLECTOR_IMAGES = [
  image(`quay.io/prometheus-operator/prometheus-operator:${OPERATOR_VERSION}`, 'prometheusOperator.image'),
  image(
    `quay.io/prometheus-operator/prometheus-config-reloader:${OPERATOR_VERSION}`,
    'prometheusOperator.prometheusConfigReloader.image',
  ),
  image('ghcr.io/jkroepke/kube-webhook-certgen:1.8.7', 'prometheusOperator.admissionWebhooks.patch.image'),
  image('quay.io/thanos/thanos:v0.42.4', 'prometheusOperator.thanosImage'),
  image('quay.io/prometheus/prometheus:v3.14.0-distroless', 'prometheus.prometheusSpec.image'),
  image('quay.io/prometheus/node-exporter:v1.12.1-distroless', 'prometheus-node-exporter.image'),
  image('registry.k8s.io/kube-state-metrics/kube-state-metrics:v2.20.0', 'kube-state-metrics.image'),
];

const UI_IMAGES = [
  image('quay.io/prometheus/alertmanager:v0.34.0', 'alertmanager.alertmanagerSpec.image'),
  image('docker.io/grafana/grafana:13.2.0', 'grafana.image'),
  image('quay.io/kiwigrid/k8s-sidecar:2.10.1', 'grafana.sidecar.image'),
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

function factsOf(agent: boolean): ChartFacts {
  const unlessAgent = <T>(...items: T[]): T[] => (agent ? [] : items);
  const deployments = ['prometheus-operator', 'kube-state-metrics', ...unlessAgent('grafana')];
  const programs = [...deployments, 'node-exporter', PROMETHEUS, ...unlessAgent(ALERTMANAGER)];
  const roles = ['prometheus-operator', 'kube-state-metrics', PROMETHEUS];
  return {
    minKubernetes: '1.25',
    packedSize: 1_450_000,
    needs: ['monitoring.coreos.com'],
    renders: {
      ClusterRole: [...roles, ...unlessAgent('grafana-clusterrole')],
      ClusterRoleBinding: [...roles, ...unlessAgent('grafana-clusterrolebinding')],
      DaemonSet: ['node-exporter'],
      Deployment: deployments,
      MutatingWebhookConfiguration: [`${STACK}-admission`],
      ValidatingWebhookConfiguration: [`${STACK}-admission`],
      Service: [...programs, ...CONTROL_PLANE],
      ServiceAccount: programs,
      ServiceMonitor: [...programs, ...CONTROL_PLANE, ...prefixed('apiserver kubelet')],
      ...(agent
        ? { PrometheusAgent: [PROMETHEUS] }
        : {
            Prometheus: [PROMETHEUS],
            Alertmanager: [ALERTMANAGER],
            ConfigMap: ['grafana', 'grafana-config-dashboards', `${STACK}-grafana-datasource`, ...DASHBOARDS],
            PrometheusRule: RULES,
            Secret: [`alertmanager-${ALERTMANAGER}`],
          }),
    },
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
    images: [...COLLECTOR_IMAGES, ...unlessAgent(...UI_IMAGES)],
    pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
  };
}

export const STACK_FACTS = factsOf(false);
export const AGENT_FACTS = factsOf(true);
