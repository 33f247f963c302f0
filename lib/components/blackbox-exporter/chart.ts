import { type ChartFacts, instance, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { MONITORING_NAMESPACE, PROMETHEUS_COMMUNITY } from '../kube-prometheus-stack/chart';

export const BLACKBOX = 'blackbox-exporter';
export const BLACKBOX_CHART: RepositoryChart = {
  repository: PROMETHEUS_COMMUNITY,
  name: 'prometheus-blackbox-exporter',
  version: '11.17.2',
};

export const BLACKBOX_FACTS: ChartFacts = {
  minKubernetes: '1.21',
  renders: { ConfigMap: [BLACKBOX], Deployment: [BLACKBOX], Service: [BLACKBOX], ServiceAccount: [BLACKBOX] },
  images: [{ image: 'quay.io/prometheus/blackbox-exporter:v0.28.0', registryKeys: ['image.registry'] }],
  pullSecretValues: (name) => ({ image: { pullSecrets: [name] } }),
};

export function blackboxTraffic(): Traffic[] {
  const listens = [{ ...scrapedOn(9115), services: [BLACKBOX] }];
  return [
    { name: BLACKBOX, namespace: MONITORING_NAMESPACE, labels: instance(BLACKBOX), listens, reaches: 'anywhere' },
  ];
}
