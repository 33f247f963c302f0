import { component, type Replicated, type Sizing, toYaml } from '../../addon';
import { TEMPO } from './chart';

const part = (at: string, name: string, autoscaleTo?: number): Replicated => ({
  name: `${TEMPO}-${name}`,
  at,
  replicas: [1, 1, 2],
  budget: 'automatic',
  autoscaleTo,
});

/** The chart spreads the gateway over zones alone. */
const GATEWAY_SPREAD = ['kubernetes.io/hostname', 'topology.kubernetes.io/zone'].map((topologyKey) => ({
  maxSkew: 1,
  topologyKey,
  whenUnsatisfiable: 'ScheduleAnyway',
  labelSelector: { matchLabels: component(TEMPO, 'gateway') },
}));

export const TEMPO_SIZING: Sizing = {
  defaults: ({ profile, given }) => ({
    'ingester.config.replication_factor':
      profile === 'small' && given('ingester.replicas') === undefined ? 1 : undefined,
    'gateway.topologySpreadConstraints': profile === 'ha' ? toYaml(GATEWAY_SPREAD) : undefined,
  }),
  requests: {
    'defaults.resources': ['50m', '128Mi'],
    'gateway.resources': ['50m', '128Mi'],
    'memcached.resources': ['50m', '128Mi'],
  },
  priority: ['global.priorityClassName'],
  workloads: [
    part('distributor', 'distributor', 3),
    part('gateway', 'gateway', 3),
    part('querier', 'querier', 3),
    part('queryFrontend', 'query-frontend'),
    { ...part('ingester', 'ingester'), replicas: [1, 3, 3] },
  ],
};
