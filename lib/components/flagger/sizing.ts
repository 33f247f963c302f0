import { podFields, type Sizing } from '../../addon';

/** The chart has requests, and spreads the replicas. */
export const FLAGGER_SIZING: Sizing = {
  name: 'flagger',
  priority: ['podPriorityClassName'],
  defaults: ({ profile }) => ({ leaderElection: profile === 'ha' ? { enabled: true, replicaCount: 2 } : undefined }),
  patches: ({ priorityClassName }) => [podFields({ kind: 'Deployment', name: '.*-prometheus' }, { priorityClassName })],
};

/** It keeps the state of its gates in memory, so it has one replica. */
export const LOAD_TESTER_SIZING: Sizing = { name: 'testloader', priority: ['podPriorityClassName'] };
