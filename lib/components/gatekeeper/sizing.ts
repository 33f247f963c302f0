import type { Sizing } from '../../addon';

/** Its Deployments have a system class. */
export const GATEKEEPER_SIZING: Sizing = {
  requests: {
    'controllerManager.resources': ['100m', '512Mi'],
    'audit.resources': ['100m', '512Mi'],
    'postInstall.resources': ['10m', '32Mi'],
  },
  priority: ['postInstall.probeWebhook.priorityClassName'],
  workloads: [{ replicas: [1, 3, 3] }],
  // The chart's budget would keep the only node from ever being drained.
  defaults: ({ profile }) => ({ 'pdb.controllerManager.minAvailable': profile === 'small' ? 0 : undefined }),
};
