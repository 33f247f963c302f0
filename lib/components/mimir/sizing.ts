import type { Requests, Sizing } from '../../addon';
import { MIMIR } from './chart';

const STORES: Requests = ['100m', '512Mi'];
const SERVES: Requests = ['100m', '128Mi'];
const PARTS = {
  distributor: STORES,
  ingester: STORES,
  store_gateway: STORES,
  compactor: STORES,
  gateway: SERVES,
  querier: SERVES,
  query_frontend: SERVES,
  query_scheduler: SERVES,
};
const CONFIG = 'mimir.structuredConfig';

/** Both replicas of Prometheus send every series. Mimir takes those of one, by the labels that their operator adds. */
const DEDUPLICATION = {
  [`${CONFIG}.distributor.ha_tracker`]: { enable_ha_tracker: true, kvstore: { store: 'memberlist' } },
  [`${CONFIG}.limits.accept_ha_samples`]: true,
  [`${CONFIG}.limits.ha_cluster_label`]: 'prometheus',
  [`${CONFIG}.limits.ha_replica_label`]: 'prometheus_replica',
};

/** The chart spreads every part, and gives each a disruption budget. */
export const MIMIR_SIZING: Sizing = {
  requests: Object.fromEntries(Object.entries(PARTS).map(([at, requests]) => [`${at}.resources`, requests])),
  priority: Object.keys(PARTS).map((at) => `${at}.priorityClassName`),
  workloads: [
    { name: `${MIMIR}-gateway`, at: 'gateway', replicas: [1, 1, 2], autoscaleTo: 3 },
    { at: 'distributor', replicas: [1, 1, 2] },
    { at: 'query_frontend', replicas: [1, 1, 2] },
    { at: 'querier', replicas: [1, 2, 2] },
    { at: 'query_scheduler', replicas: [1, 2, 2] },
    {
      at: 'store_gateway',
      replicas: [1, 1, 2],
      guard:
        'Each store gateway has a volume, which holds only a cache. That of one that goes stays until you delete it.',
    },
    {
      at: 'ingester',
      replicas: [1, 3, 3],
      guard:
        'Each ingester has a volume, with the hours of metrics that are not yet in the bucket. POST to /ingester/flush on each before their number falls.',
    },
  ],
  defaults: ({ profile, given }) => ({
    [`${CONFIG}.ingester.ring.replication_factor`]:
      profile === 'small' && given('ingester.replicas') === undefined ? 1 : undefined,
    ...(profile === 'ha' && DEDUPLICATION),
  }),
};
