import { named, ONE_AT_A_TIME, type Replicated, type Sizing } from '../../addon';

const part = (name: string, at?: string): Replicated => ({
  name: `${name}-pdb`,
  at,
  key: 'replicaCount',
  replicas: [1, 1, 2],
  spread: named(name),
  budget: ONE_AT_A_TIME,
});

export const EXTERNAL_SECRETS_SIZING: Sizing = {
  requests: {
    resources: ['20m', '128Mi'],
    'webhook.resources': ['10m', '64Mi'],
    'certController.resources': ['10m', '96Mi'],
  },
  priority: ['priorityClassName', 'webhook.priorityClassName', 'certController.priorityClassName'],
  workloads: [part('external-secrets'), part('external-secrets-webhook', 'webhook')],
};
