import type { RepositoryChart } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { recorded } from '../recorded';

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

export const LOKI_FACTS = recorded(LOKI_CHART, {
  minKubernetes: '1.25',
  images: [
    { image: 'docker.io/grafana/loki', registryKeys: ['loki.image.registry'] },
    { image: 'docker.io/nginxinc/nginx-unprivileged', registryKeys: ['gateway.image.registry'] },
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});
