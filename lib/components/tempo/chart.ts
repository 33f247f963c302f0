import { type ChartFacts, component, openOn, type RepositoryChart, type Traffic } from '../../addon';
import type { Bucket } from '../object-storage/bucket';
import { storeTraffic } from '../object-storage/store-traffic';

export const TRACING_NAMESPACE = 'tracing';

export const TEMPO = 'tempo-distributed';
/** The last line of the chart that runs without Kafka. */
export const TEMPO_CHART: RepositoryChart = {
  repository: 'https://grafana-community.github.io/helm-charts',
  name: TEMPO,
  version: '2.26.2',
};

export const TEMPO_URL = `http://${TEMPO}-gateway.${TRACING_NAMESPACE}.svc`;

const STATELESS_PARTS = ['compactor', 'distributor', 'querier', 'query-frontend'];
/** Without the gateway and memcached, which are other programs. */
export const TEMPO_PARTS = [...STATELESS_PARTS, 'ingester'];

const prefixed = (...parts: string[]): string[] => parts.map((part) => `${TEMPO}-${part}`);

export const TEMPO_FACTS: ChartFacts = {
  minKubernetes: '1.25',
  renders: {
    ConfigMap: prefixed('config', 'gateway', 'runtime'),
    Deployment: prefixed(...STATELESS_PARTS, 'gateway'),
    PodDisruptionBudget: prefixed('ingester'),
    Service: prefixed(
      ...TEMPO_PARTS,
      'gateway',
      'memcached',
      'gossip-ring',
      'distributor-discovery',
      'ingester-discovery',
      'query-frontend-discovery',
    ),
    ServiceAccount: [TEMPO],
    StatefulSet: prefixed('ingester', 'memcached'),
  },
  images: [
    { image: 'docker.io/grafana/tempo:2.10.7', registryKeys: ['global.image.registry'] },
    { image: 'docker.io/nginxinc/nginx-unprivileged:1.31-alpine', registryKeys: ['global.image.registry'] },
    {
      image: 'docker.io/library/memcached:1.6.43-alpine',
      // The chart leaves out `library/`, which only Docker Hub fills in.
      values: ({ path }) => ({ memcached: { image: { repository: path } } }),
    },
  ],
  pullSecretValues: (name) => ({ global: { image: { pullSecrets: [name] } } }),
};

/** Traces come from anywhere: agents often run on the host's network. */
export function tempoTraffic(bucket: Bucket): Traffic[] {
  const [name, namespace] = [`${TEMPO}-distributor`, TRACING_NAMESPACE];
  const receivers = [
    ...[4317, 4318, 9411, 14250, 14268].map((port) => openOn(port, name)),
    ...[6831, 6832].map((port) => ({ ...openOn(port, name), protocol: 'UDP' as const })),
  ];
  return [
    ...storeTraffic({ release: TEMPO, namespace, metricsPort: 3200, bucket, gatewayListens: [openOn(4317)] }),
    { name, namespace, labels: component(TEMPO, 'distributor'), listens: receivers },
  ];
}
