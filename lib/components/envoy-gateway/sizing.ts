import { preferApart, type Sizing } from '../../addon';
import { CONTROLLER_LABELS } from './chart';

const PROXY = 'provider.kubernetes.envoyDaemonSet';

export const ENVOY_GATEWAY_SIZING: Sizing = {
  requests: { 'deployment.envoyGateway.resources': ['100m', '256Mi'], 'certgen.job.resources': ['10m', '32Mi'] },
  priority: ['deployment.priorityClassName'],
  workloads: [
    {
      name: 'envoy-gateway',
      key: 'deployment.replicas',
      replicas: [1, 1, 2],
      budget: { podDisruptionBudget: { maxUnavailable: 1 } },
    },
  ],
  defaults: ({ profile }) => ({
    'deployment.pod.affinity': profile === 'ha' ? preferApart(CONTROLLER_LABELS) : undefined,
  }),
};

export const ENVOY_PROXY_SIZING: Sizing = {
  kind: 'EnvoyProxy',
  requests: { [`${PROXY}.container.resources`]: ['100m', '256Mi'] },
  priority: [`${PROXY}.pod.priorityClassName`],
};
