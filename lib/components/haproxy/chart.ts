import {
  type ChartFacts,
  type ControllerRole,
  instance,
  type JsonObject,
  openOn,
  type RepositoryChart,
  scrapedOn,
  type Traffic,
  valueAt,
  withRole,
} from '../../addon';
import { podPort, recorded } from '../recorded';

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
  return recorded(HAPROXY_CHART, {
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
    images: [{ image: 'docker.io/haproxytech/kubernetes-ingress', repositoryKeys: ['controller.image.repository'] }],
    pullSecretValues: (secret) => ({ controller: { existingImagePullSecret: secret } }),
  });
}

/** `values` are the user's. */
export function haproxyTraffic(role: ControllerRole, values: JsonObject | undefined): Traffic[] {
  const name = haproxyName(role);
  return [
    {
      name,
      namespace: HAPROXY_NAMESPACE,
      labels: instance(name),
      listens: [
        ...['http', 'https'].map((port) => openOn(podPort(HAPROXY_CHART, name, port), name)),
        scrapedOn(1024),
        scrapedOn(6060),
      ],
      reaches: 'anywhere',
      ingressClass: haproxyClass(role),
      onHost: ['daemonset', 'deployment'].some((kind) => valueAt(values, 'controller', kind, 'useHostNetwork')),
    },
  ];
}
