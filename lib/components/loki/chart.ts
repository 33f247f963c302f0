import type { ChartFacts, RepositoryChart } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';

export const LOKI = 'loki-distributed';
export const LOKI_CHART: RepositoryChart = {
  repository: 'https://grafana-community.github.io/helm-charts',
  name: 'loki',
  version: '18.11.0',
};

export const LOKI_URL = `http://${LOKI}-gateway.${LOGGING_NAMESPACE}.svc`;

const STATELESS_PARTS = ['distributor', 'querier', 'query-frontend', 'query-scheduler'];
const STATEFUL_PARTS = ['compactor', 'index-gateway', 'ingester'];
/** Without the gateway, which is an nginx. */
export const LOKI_PARTS = [...STATELESS_PARTS, ...STATEFUL_PARTS];

const prefixed = (...parts: string[]): string[] => parts.map((part) => `${LOKI}-${part}`);

export const LOKI_FACTS: ChartFacts = {
  minKubernetes: '1.25',
  renders: {
    ConfigMap: ['loki', 'loki-runtime', ...prefixed('gateway')],
    Deployment: prefixed(...STATELESS_PARTS, 'gateway'),
    Service: prefixed(...LOKI_PARTS.flatMap((part) => [part, `${part}-headless`]), 'gateway', 'memberlist'),
    ServiceAccount: [LOKI, ...prefixed('gateway')],
    StatefulSet: prefixed(...STATEFUL_PARTS),
  },
  images: [
    { image: 'docker.io/grafana/loki:3.7.6', registryKeys: ['loki.image.registry'] },
    { image: 'docker.io/nginxinc/nginx-unprivileged:1.31-alpine', registryKeys: ['gateway.image.registry'] },
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
};
