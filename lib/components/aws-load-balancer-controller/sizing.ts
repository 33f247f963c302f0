import type { Sizing } from '../../addon';
import { AWS_CONTROLLER } from './chart';

/** No Service can be created while its webhook is down, so it has a second replica from `standard` on. */
export const AWS_CONTROLLER_SIZING: Sizing = {
  requests: { resources: ['50m', '128Mi'] },
  workloads: [
    {
      name: AWS_CONTROLLER,
      key: 'replicaCount',
      replicas: [1, 2, 2],
      budget: { podDisruptionBudget: { maxUnavailable: 1 } },
    },
  ],
};
