import type { ChartFacts, RepositoryChart } from '../../addon';

export const MIMIR = 'mimir-distributed';
export const MIMIR_CHART: RepositoryChart = {
  repository: 'https://grafana.github.io/helm-charts',
  name: MIMIR,
  version: '5.8.0',
};

export const STATEFUL_PARTS = ['ingester', 'store-gateway', 'compactor'];
/** Without the gateway, which is an nginx. */
export const STATELESS_PARTS = ['distributor', 'querier', 'query-frontend', 'query-scheduler'];

const prefixed = (...parts: string[]): string[] => parts.map((part) => `${MIMIR}-${part}`);
const WORKLOADS = prefixed(...STATEFUL_PARTS, ...STATELESS_PARTS, 'gateway');

export const MIMIR_FACTS: ChartFacts = {
  minKubernetes: '1.20',
  renders: {
    ConfigMap: prefixed('config', 'gateway-nginx', 'runtime'),
    Deployment: prefixed(...STATELESS_PARTS, 'gateway'),
    PodDisruptionBudget: WORKLOADS,
    Service: [
      ...WORKLOADS,
      ...prefixed(
        'gossip-ring',
        'distributor-headless',
        'ingester-headless',
        'query-scheduler-headless',
        'store-gateway-headless',
      ),
    ],
    ServiceAccount: [MIMIR],
    StatefulSet: prefixed(...STATEFUL_PARTS),
  },
  images: [
    { image: 'docker.io/grafana/mimir:2.17.0', repositoryKeys: ['image.repository'] },
    { image: 'docker.io/nginxinc/nginx-unprivileged:1.28-alpine', registryKeys: ['gateway.nginx.image.registry'] },
  ],
  pullSecretValues: (name) => ({ image: { pullSecrets: [name] } }),
};
