import type { ChartFacts, RepositoryChart } from '../../addon';
import { BITNAMI_CHARTS, type BitnamiImage, THANOS_IMAGE } from '../bitnami';
import { PROMETHEUS_NAMESPACE } from '../thanos/sidecar';

export const PROMETHEUS_CHART: RepositoryChart = {
  repository: BITNAMI_CHARTS,
  name: 'kube-prometheus',
  version: '8.9.1',
};

/** The chart's optional programs, by the names of their values. */
export type Extra = 'node-exporter' | 'kube-state-metrics' | 'alertmanager' | 'blackboxExporter';

const EXTRA_IMAGES: Readonly<Record<Extra, string>> = {
  'node-exporter': 'node-exporter:1.5.0-debian-11-r40',
  'kube-state-metrics': 'kube-state-metrics:2.8.2-debian-11-r2',
  alertmanager: 'alertmanager:0.25.0-debian-11-r41',
  blackboxExporter: 'blackbox-exporter:0.23.0-debian-11-r47',
};

export function prometheusImages(extras: readonly Extra[]): BitnamiImage[] {
  return [
    { key: 'operator.image', withdrawn: 'docker.io/bitnami/prometheus-operator:0.64.1-debian-11-r0' },
    { key: 'prometheus.image', withdrawn: 'docker.io/bitnami/prometheus:2.43.0-debian-11-r10' },
    {
      key: 'prometheus.thanos.image',
      withdrawn: 'docker.io/bitnami/thanos:0.31.0-scratch-r1',
      replacement: THANOS_IMAGE,
    },
    ...extras.map((extra) => ({ key: `${extra}.image`, withdrawn: `docker.io/bitnami/${EXTRA_IMAGES[extra]}` })),
  ];
}

export function prometheusObjects(extras: readonly Extra[], carriedSecret?: string): ChartFacts['renders'] {
  const named = (...names: string[]): string[] => names.map((name) => `prometheus-${name}`);
  const ifOn = (extra: Extra, suffix = ''): string[] => (extras.includes(extra) ? named(extra + suffix) : []);
  const exporters = [...ifOn('node-exporter'), ...ifOn('kube-state-metrics')];
  const own = [...named('operator', 'prometheus'), ...exporters];
  const scraped = [...own, ...named('coredns', 'kube-controller-manager', 'kube-proxy', 'kube-scheduler')];
  const roles = [...named('operator', 'prometheus'), ...ifOn('kube-state-metrics', `-${PROMETHEUS_NAMESPACE}`)];
  return {
    ClusterRole: roles,
    ClusterRoleBinding: roles,
    ConfigMap: named('operator'),
    DaemonSet: ifOn('node-exporter'),
    Deployment: [...named('operator'), ...ifOn('kube-state-metrics')],
    Prometheus: named('prometheus'),
    Secret: carriedSecret === undefined ? [] : [carriedSecret],
    Service: [...scraped, ...named('prometheus-thanos')],
    ServiceAccount: own,
    ServiceMonitor: [...scraped, ...named('apiserver', 'kubelet')],
  };
}
