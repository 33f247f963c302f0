import { named, type Sizing } from '../../addon';

export const NGINX_SIZING: Sizing = {
  requests: {
    'controller.resources': ['100m', '90Mi'],
    'controller.admissionWebhooks.createSecretJob.resources': ['10m', '20Mi'],
    'controller.admissionWebhooks.patchWebhookJob.resources': ['10m', '20Mi'],
  },
  priority: ['controller.priorityClassName', 'controller.admissionWebhooks.patch.priorityClassName'],
};

export const NGINX_DEPLOYMENT_SIZING: Sizing = {
  workloads: [
    {
      name: 'ingress-nginx-controller',
      at: 'controller',
      key: 'replicaCount',
      replicas: [1, 1, 2],
      spread: named('ingress-nginx'),
      budget: 'automatic',
    },
  ],
};
