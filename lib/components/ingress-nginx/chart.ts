import {
  type Alias,
  type ChartFacts,
  type ChartImage,
  type ControllerRole,
  instance,
  type JsonObject,
  nest,
  openOn,
  type RepositoryChart,
  type Traffic,
  valueAt,
  withRole,
} from '../../addon';
import { podPort, recorded } from '../recorded';

export const NGINX_NAMESPACE = 'ingress-nginx';

export const NGINX_CHART: RepositoryChart = {
  repository: 'https://kubernetes.github.io/ingress-nginx',
  name: 'ingress-nginx',
  version: '4.15.1',
};

export function nginxClass(role: ControllerRole): string {
  return role === 'single' ? 'nginx' : role;
}

/** A mirror is filled by tag, and a copy of one platform has another digest than the one that the chart pins. */
function image(key: string, name: string): ChartImage {
  return {
    image: `registry.k8s.io/ingress-nginx/${name}`,
    values: ({ registry }) => nest(key, { registry, digest: '' }),
  };
}

/** For a release with metrics on, which is named after its role. */
export function nginxFacts(role: ControllerRole, kind: 'DaemonSet' | 'Deployment' = 'DaemonSet'): ChartFacts {
  const name = withRole('ingress-nginx', role);
  const controller = `${name}-controller`;
  const aliases: Alias[] = [
    { kind, name: controller, kfdName: withRole('ingress-nginx-controller', role) },
    { kind: 'ConfigMap', name: controller, kfdName: withRole('ingress-nginx-controller', role) },
    { kind: 'Service', name: controller, kfdName: name },
    { kind: 'Service', name: `${controller}-admission`, kfdName: withRole('ingress-nginx-controller-admission', role) },
    {
      kind: 'ValidatingWebhookConfiguration',
      name: `${name}-admission`,
      kfdName: withRole('ingress-nginx-admission', role),
    },
  ];
  return recorded(NGINX_CHART, {
    minKubernetes: '1.21',
    renders: {
      [kind]: [controller],
      ClusterRole: [name],
      ClusterRoleBinding: [name],
      ConfigMap: [controller],
      IngressClass: [nginxClass(role)],
      Role: [name],
      RoleBinding: [name],
      Service: [controller, `${controller}-admission`, `${controller}-metrics`],
      ServiceAccount: [name],
      ValidatingWebhookConfiguration: [`${name}-admission`],
    },
    aliases: aliases.filter((alias) => alias.name !== alias.kfdName),
    images: [
      image('controller.image', 'controller'),
      image('controller.admissionWebhooks.patch.image', 'kube-webhook-certgen'),
    ],
    pullSecretValues: (secret) => ({ imagePullSecrets: [{ name: secret }] }),
    advisory: {
      message: 'ingress-nginx was retired in March 2026 and gets no more security fixes',
      fix: 'move to the haproxy or the gateway block of the ingress module, which can run beside nginx meanwhile',
    },
  });
}

/** `values` are the user's. */
export function nginxTraffic(role: ControllerRole, values: JsonObject | undefined): Traffic[] {
  const name = withRole('ingress-nginx', role);
  const service = `${name}-controller`;
  return [
    {
      name,
      namespace: NGINX_NAMESPACE,
      labels: instance(name),
      listens: [
        openOn(podPort(NGINX_CHART, service, 'http'), service),
        openOn(podPort(NGINX_CHART, service, 'https'), service),
        openOn(podPort(NGINX_CHART, `${service}-admission`)),
        {
          port: podPort(NGINX_CHART, `${service}-metrics`),
          services: [`${service}-metrics`],
          from: ['prometheus', 'flagger-prometheus'],
        },
      ],
      reaches: 'anywhere',
      ingressClass: nginxClass(role),
      onHost: Boolean(valueAt(values, 'controller', 'hostNetwork')),
    },
  ];
}
