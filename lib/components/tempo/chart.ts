import { component, openOn, type RepositoryChart, type Traffic } from '../../addon';
import type { Bucket } from '../object-storage/bucket';
import { storeTraffic } from '../object-storage/store-traffic';
import { recorded } from '../recorded';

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

export const TEMPO_FACTS = recorded(TEMPO_CHART, {
  minKubernetes: '1.25',
  images: [
    { image: 'docker.io/grafana/tempo', registryKeys: ['global.image.registry'] },
    { image: 'docker.io/nginxinc/nginx-unprivileged', registryKeys: ['global.image.registry'] },
    {
      image: 'docker.io/library/memcached',
      // The chart leaves out `library/`, which only Docker Hub fills in.
      values: ({ path }) => ({ memcached: { image: { repository: path } } }),
    },
  ],
  pullSecretValues: (name) => ({ global: { image: { pullSecrets: [name] } } }),
});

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
