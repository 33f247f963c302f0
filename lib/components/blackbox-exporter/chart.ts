import { instance, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { MONITORING_NAMESPACE, PROMETHEUS_COMMUNITY } from '../kube-prometheus-stack/chart';
import { podPort, recorded } from '../recorded';

export const BLACKBOX = 'blackbox-exporter';
export const BLACKBOX_CHART: RepositoryChart = {
  repository: PROMETHEUS_COMMUNITY,
  name: 'prometheus-blackbox-exporter',
  version: '11.17.2',
};

export const BLACKBOX_FACTS = recorded(BLACKBOX_CHART, {
  minKubernetes: '1.21',
  images: [{ image: 'quay.io/prometheus/blackbox-exporter', registryKeys: ['image.registry'] }],
  pullSecretValues: (name) => ({ image: { pullSecrets: [name] } }),
});

export function blackboxTraffic(): Traffic[] {
  const listens = [{ ...scrapedOn(podPort(BLACKBOX_CHART, BLACKBOX)), services: [BLACKBOX] }];
  return [
    { name: BLACKBOX, namespace: MONITORING_NAMESPACE, labels: instance(BLACKBOX), listens, reaches: 'anywhere' },
  ];
}
