import type { RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const MIMIR = 'mimir-distributed';
export const MIMIR_CHART: RepositoryChart = {
  repository: 'https://grafana.github.io/helm-charts',
  name: MIMIR,
  version: '5.8.0',
};

export const STATEFUL_PARTS = ['ingester', 'store-gateway', 'compactor'];
/** Without the gateway, which is an nginx. */
export const STATELESS_PARTS = ['distributor', 'querier', 'query-frontend', 'query-scheduler'];

export const MIMIR_FACTS = recorded(MIMIR_CHART, {
  minKubernetes: '1.20',
  needs: ['monitoring.coreos.com'],
  images: [
    { image: 'docker.io/grafana/mimir', repositoryKeys: ['image.repository'] },
    { image: 'docker.io/nginxinc/nginx-unprivileged', registryKeys: ['gateway.nginx.image.registry'] },
  ],
  pullSecretValues: (name) => ({ image: { pullSecrets: [name] } }),
});
