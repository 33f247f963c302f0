import { type ChartFacts, instance, type RepositoryChart, type Sizing } from '../../addon';
import { recorded } from '../recorded';

/** The name of the release and of its objects. */
export const AUTOSCALER = 'cluster-autoscaler';

export const AUTOSCALER_CHART: RepositoryChart = {
  repository: 'https://kubernetes.github.io/autoscaler',
  name: AUTOSCALER,
  version: '9.59.0',
};

/** The newest patch release for each minor version of Kubernetes. */
const PATCHES: Readonly<Record<string, number>> = { 28: 7, 29: 5, 30: 7, 31: 5, 32: 7, 33: 6, 34: 5, 35: 2, 36: 1 };

/** It has its own copy of the scheduler, so its minor version must be the cluster's. */
export function autoscalerTag(kubernetesVersion: string): string {
  const minor = /^1\.(\d+)/.exec(kubernetesVersion)?.[1] ?? '';
  return `v1.${minor}.${PATCHES[minor] ?? 0}`;
}

export function autoscalerFacts(tag: string | undefined): ChartFacts {
  const image = `registry.k8s.io/autoscaling/${AUTOSCALER}${tag ? `:${tag}` : ''}`;
  return recorded(AUTOSCALER_CHART, {
    images: [{ image, repositoryKeys: ['image.repository'] }],
    pullSecretValues: (name) => ({ image: { pullSecrets: [name] } }),
  });
}

export const AUTOSCALER_SIZING: Sizing = {
  requests: { resources: ['100m', '300Mi'] },
  workloads: [{ key: 'replicaCount', replicas: [1, 1, 2], spread: instance(AUTOSCALER) }],
  defaults: () => ({
    securityContext: { runAsNonRoot: true, runAsUser: 65534, seccompProfile: { type: 'RuntimeDefault' } },
    containerSecurityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  }),
};
