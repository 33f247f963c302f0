import type { ChartFacts, RepositoryChart } from '../../core/chart-facts';
import { type ControllerRole, withRole } from '../../core/ingress-controller';

export const HAPROXY_NAMESPACE = 'ingress-haproxy';

export const HAPROXY_CHART: RepositoryChart = {
  repository: 'https://haproxytech.github.io/helm-charts',
  name: 'kubernetes-ingress',
  version: '1.52.1',
};

/** A hook makes their CRDs, which therefore outlive the release. */
export const HAPROXY_APIS = ['ingress.v3.haproxy.org'];

export function haproxyName(role: ControllerRole): string {
  return withRole('haproxy-ingress', role);
}

export function haproxyClass(role: ControllerRole): string {
  return withRole('haproxy', role);
}

export function haproxyFacts(role: ControllerRole): ChartFacts {
  const name = [haproxyName(role)];
  return {
    minKubernetes: '1.23',
    renders: {
      ClusterRole: name,
      ClusterRoleBinding: name,
      ConfigMap: name,
      DaemonSet: name,
      IngressClass: [haproxyClass(role)],
      Service: name,
      ServiceAccount: name,
    },
    images: [
      { image: 'docker.io/haproxytech/kubernetes-ingress:3.2.12', repositoryKeys: ['controller.image.repository'] },
    ],
    pullSecretValues: (secret) => ({ controller: { existingImagePullSecret: secret } }),
  };
}
