import { named, podFields, type Sizing } from '../../addon';

export const POLICY_MANAGER_SIZING: Sizing = {
  requests: { resources: ['100m', '128Mi'] },
  workloads: [{ key: 'replicaCount', replicas: [1, 1, 2], spread: named('gatekeeper-policy-manager') }],
  patches: ({ priorityClassName }) => [podFields({ kind: 'Deployment' }, { priorityClassName })],
};
