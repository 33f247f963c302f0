import { type IngressControllerOptions, type JsonObject, shieldFromTpl } from '../../addon';
import { NGINX_NAMESPACE, nginxClass } from './chart';

const NODE_PORTS = {
  single: { http: 31080, https: 31443 },
  external: { http: 31080, https: 31443 },
  internal: { http: 32080, https: 32443 },
};

/** The controller's default, with the host before the request. */
const LOG_FORMAT = [
  '$remote_addr - $remote_user [$time_local] "$host" "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"',
  '$request_length $request_time [$proxy_upstream_name] [$proxy_alternative_upstream_name]',
  '$upstream_addr $upstream_response_length $upstream_response_time $upstream_status $req_id',
].join(' ');

export function nginxValues({ role, exposure, placement, defaultCertificate }: IngressControllerOptions): JsonObject {
  const { proxyProtocol, annotations, ...service } = exposure;
  const name = nginxClass(role);
  const single = role === 'single';
  return {
    controller: {
      kind: 'DaemonSet',
      ...placement,
      admissionWebhooks: { patch: placement },
      ingressClass: name,
      ingressClassResource: { name, default: single, controllerValue: `k8s.io/${single ? 'ingress-nginx' : role}` },
      service: { ...service, annotations: shieldFromTpl(annotations), nodePorts: NODE_PORTS[role] },
      config: {
        'proxy-body-size': '10m',
        'http-redirect-code': '301',
        'log-format-upstream': LOG_FORMAT,
        'use-proxy-protocol': proxyProtocol ? 'true' : undefined,
      },
      extraArgs: defaultCertificate && { 'default-ssl-certificate': `${NGINX_NAMESPACE}/${defaultCertificate}` },
      metrics: { enabled: true },
    },
  };
}
