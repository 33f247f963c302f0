import { ONE_AT_A_TIME, type Sizing } from '../../addon';

/** Requests alone: a throttled or killed agent takes its node off the network. Hubble's UI keeps its sessions in memory. */
export const CILIUM_SIZING: Sizing = {
  requests: {
    resources: ['100m', '256Mi'],
    initResources: ['10m', '32Mi'],
    'cgroup.autoMount.resources': ['10m', '32Mi'],
    'envoy.resources': ['20m', '64Mi'],
    'operator.resources': ['50m', '128Mi'],
    'hubble.relay.resources': ['20m', '64Mi'],
    'hubble.ui.frontend.resources': ['10m', '32Mi'],
    'hubble.ui.backend.resources': ['10m', '64Mi'],
  },
  priority: ['hubble.relay.priorityClassName', 'hubble.ui.priorityClassName'],
  workloads: [
    // A second operator needs a second node. Without one the release is never ready, and every unit waits for it.
    { name: 'cilium-operator', at: 'operator', replicas: [1, 1, 2], budget: ONE_AT_A_TIME },
  ],
};

export const HUBBLE_SIZING: Sizing = {
  workloads: [
    {
      name: 'hubble-relay',
      at: 'hubble.relay',
      replicas: [1, 1, 2],
      spread: { 'k8s-app': 'hubble-relay' },
      budget: ONE_AT_A_TIME,
    },
  ],
};
