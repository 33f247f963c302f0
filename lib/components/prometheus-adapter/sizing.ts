import { named, ONE_AT_A_TIME, type Sizing } from '../../addon';

export const ADAPTER_SIZING: Sizing = {
  requests: { resources: ['100m', '256Mi'] },
  priority: ['priorityClassName'],
  workloads: [
    { name: 'prometheus-adapter', replicas: [1, 1, 2], spread: named('prometheus-adapter'), budget: ONE_AT_A_TIME },
  ],
};
