import { named, ONE_AT_A_TIME, type Replicated, type Sizing } from '../../addon';

const part = (name: string, app: string, at?: string): Replicated => ({
  name,
  at,
  key: 'replicaCount',
  replicas: [1, 1, 2],
  spread: named(app),
  budget: ONE_AT_A_TIME,
});

export const CERT_MANAGER_SIZING: Sizing = {
  requests: {
    resources: ['50m', '100Mi'],
    'cainjector.resources': ['50m', '100Mi'],
    'webhook.resources': ['50m', '50Mi'],
    'startupapicheck.resources': ['10m', '32Mi'],
  },
  priority: ['global.priorityClassName'],
  workloads: [
    part('cert-manager', 'cert-manager'),
    part('cert-manager-cainjector', 'cainjector', 'cainjector'),
    part('cert-manager-webhook', 'webhook', 'webhook'),
  ],
};
