import type { Sizing } from '../../addon';

export const THANOS_SIZING: Sizing = {
  requests: { 'query.resources': ['100m', '256Mi'], 'storegateway.resources': ['100m', '512Mi'] },
  priority: ['query.priorityClassName', 'storegateway.priorityClassName'],
  workloads: [{ at: 'query', key: 'replicaCount', replicas: [1, 1, 2] }],
};
