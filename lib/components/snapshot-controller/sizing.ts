import { named, type Sizing } from '../../addon';

export const SNAPSHOT_SIZING: Sizing = {
  requests: { 'controller.resources': ['10m', '32Mi'] },
  priority: ['controller.priorityClassName'],
  workloads: [
    {
      name: 'snapshot-controller',
      at: 'controller',
      key: 'replicaCount',
      replicas: [1, 2, 2],
      spread: named('snapshot-controller'),
      budget: { pdb: { maxUnavailable: 1 } },
    },
  ],
};
