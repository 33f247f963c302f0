import type { IngressControllerOptions, JsonObject } from '../../addon';
import { NGINX_NAMESPACE, nginxClass } from './chart';

const NODE_PORTS = {
  single: { http: 31080, https: 31443 },
  external: { http: 31080, https: 31443 },
  internal: { http: 32080, https: 32443 },
};

export function nginxValues({ role, placement, defaultCertificate }: IngressControllerOptions): JsonObject {
  const name = nginxClass(role);
  const single = role === 'single';
  return {
    controller: {
      kind: 'DaemonSet',
      ...placement,
      admissionWebhooks: { patch: placement },
      ingressClass: name,
      ingressClassResource: { name, default: single, controllerValue: `k8s.io/${single ? 'ingress-nginx' : role}` },
      service: { type: 'NodePort', externalTrafficPolicy: 'Local', nodePorts: NODE_PORTS[role] },
      config: { 'proxy-body-size': '10m', 'http-redirect-code': '301' },
      extraArgs: defaultCertificate && { 'default-ssl-certificate': `${NGINX_NAMESPACE}/${defaultCertificate}` },
      metrics: { enabled: true },
    },
  };
}
