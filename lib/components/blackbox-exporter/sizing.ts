import { instance, type Sizing } from '../../addon';

export const BLACKBOX_SIZING: Sizing = {
  requests: { resources: ['10m', '20Mi'] },
  priority: ['priorityClassName'],
  workloads: [
    {
      name: 'blackbox-exporter',
      replicas: [1, 1, 2],
      spread: instance('blackbox-exporter'),
      budget: { podDisruptionBudget: { maxUnavailable: 1 } },
    },
  ],
};
