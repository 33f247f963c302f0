import { component, ONE_AT_A_TIME, type Sizing } from '../../addon';

export function thanosSizing(releaseName: string): Sizing {
  const spread = component(releaseName, 'query');
  return {
    requests: { 'query.resources': ['100m', '256Mi'], 'storeGateway.resources': ['100m', '512Mi'] },
    priority: ['query.priorityClassName', 'storeGateway.priorityClassName'],
    workloads: [{ name: 'thanos-query', at: 'query', replicas: [1, 1, 2], spread, budget: ONE_AT_A_TIME }],
  };
}
