import type { RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const GRAFANA_CHART: RepositoryChart = {
  repository: 'https://grafana-community.github.io/helm-charts',
  name: 'grafana',
  version: '12.11.1',
};

export const GRAFANA_FACTS = recorded(GRAFANA_CHART, {
  minKubernetes: '1.25',
  images: [{ image: 'docker.io/grafana/grafana', registryKeys: ['image.registry'] }],
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
});
