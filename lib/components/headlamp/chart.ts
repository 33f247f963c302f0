import { named, ONE_AT_A_TIME, type RepositoryChart, type Sizing, type Traffic } from '../../addon';
import { podPort, recorded } from '../recorded';

/** The name of the namespace, the release and its objects. */
export const HEADLAMP = 'headlamp';

export const HEADLAMP_CHART: RepositoryChart = {
  repository: 'https://kubernetes-sigs.github.io/headlamp',
  name: HEADLAMP,
  version: '0.45.0',
};

export const HEADLAMP_FACTS = recorded(HEADLAMP_CHART, {
  images: [{ image: 'ghcr.io/headlamp-k8s/headlamp', registryKeys: ['image.registry'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export const HEADLAMP_SIZING: Sizing = {
  requests: { resources: ['50m', '128Mi'] },
  priority: ['priorityClassName'],
  workloads: [
    {
      name: HEADLAMP,
      key: 'replicaCount',
      replicas: [1, 1, 2],
      spread: named(HEADLAMP),
      budget: ONE_AT_A_TIME,
    },
  ],
  defaults: () => ({
    'securityContext.allowPrivilegeEscalation': false,
    'securityContext.capabilities': { drop: ['ALL'] },
    'podSecurityContext.seccompProfile': { type: 'RuntimeDefault' },
  }),
};

export function headlampTraffic(): Traffic[] {
  const listens = [{ port: podPort(HEADLAMP_CHART, HEADLAMP), services: [HEADLAMP] }];
  return [{ name: HEADLAMP, namespace: HEADLAMP, labels: named(HEADLAMP), listens, reaches: 'api-server' }];
}
