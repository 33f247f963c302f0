import type { Replicated, Sizing, ValuesByPath } from '../../addon';
import { LOKI } from './chart';

const PARTS = [
  'distributor',
  'gateway',
  'querier',
  'queryFrontend',
  'queryScheduler',
  'indexGateway',
  'compactor',
  'ingester',
];

const part = (at: string, name: string, autoscaleTo?: number): Replicated => ({
  name: `${LOKI}-${name}`,
  at,
  replicas: [1, 1, 2],
  budget: { 'podDisruptionBudget.maxUnavailable': 1 },
  autoscaleTo,
});

/** Only one compactor may run. */
export const LOKI_SIZING: Sizing = {
  requests: Object.fromEntries(PARTS.map((at) => [`${at}.resources`, ['100m', '128Mi']])),
  priority: ['global.priorityClassName'],
  workloads: [
    part('distributor', 'distributor', 3),
    part('gateway', 'gateway', 3),
    part('querier', 'querier', 3),
    part('queryFrontend', 'query-frontend', 3),
    part('queryScheduler', 'query-scheduler'),
    part('indexGateway', 'index-gateway'),
    {
      ...part('ingester', 'ingester', 5),
      replicas: [1, 1, 3],
      guard:
        'Each ingester has a volume, with the logs that are not yet in the bucket. POST to /flush on each before their number falls.',
    },
  ],
  defaults: ({ profile, given }): ValuesByPath =>
    profile === 'ha' && given('ingester.replicas') === undefined && given('ingester.autoscaling') === undefined
      ? {
          'loki.commonConfig.replication_factor': 3,
          // An ingester that the autoscaler removes never reads its volume again.
          'loki.ingester.wal.flush_on_shutdown': true,
          // Ingesters beyond the number of nodes would stay pending. The chart still spreads them.
          'ingester.affinity': { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [] } },
        }
      : { 'loki.commonConfig.replication_factor': 1 },
};
