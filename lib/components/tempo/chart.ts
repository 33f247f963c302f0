import { component, type Listener, openOn, type RepositoryChart, type Traffic } from '../../addon';
import type { Bucket } from '../object-storage/bucket';
import { storeTraffic } from '../object-storage/store-traffic';
import { podPort, recorded } from '../recorded';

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

const TCP_RECEIVERS = [
  'grpc-distributor-otlp',
  'distributor-otlp-http',
  'distributor-zipkin',
  'grpc-distributor-jaeger',
  'distributor-jaeger-thrift-http',
];
const UDP_RECEIVERS = ['distributor-jaeger-thrift-compact', 'distributor-jaeger-thrift-binary'];

/** Traces come from anywhere: agents often run on the host's network. */
export function tempoTraffic(bucket: Bucket): Traffic[] {
  const [name, namespace] = [`${TEMPO}-distributor`, TRACING_NAMESPACE];
  const receiver = (port: string): Listener => openOn(podPort(TEMPO_CHART, name, port), name);
  const receivers = [
    ...TCP_RECEIVERS.map(receiver),
    ...UDP_RECEIVERS.map((port) => ({ ...receiver(port), protocol: 'UDP' as const })),
  ];
  return [
    ...storeTraffic({
      release: TEMPO,
      namespace,
      chart: TEMPO_CHART,
      bucket,
      gatewayListens: [openOn(podPort(TEMPO_CHART, `${TEMPO}-gateway`, 'grpc-otlp'))],
    }),
    { name, namespace, labels: component(TEMPO, 'distributor'), listens: receivers },
  ];
}
