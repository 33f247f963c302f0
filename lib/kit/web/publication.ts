import type { k8s } from 'cdk8s-plus-28';
import type { JsonObject } from '../../base/json';
import { type KubernetesObject, objectOf, type StringMap } from '../../kernel/kubernetes';
import { defineRegistry } from '../../kernel/registry';
import type { GatewayParent } from '../services';
import { GATEWAY_API } from './backends';
import type { Backend } from './login-proxy';

/** Nearly every cluster has an Ingress, and cdk8s-plus is slow to load, so only its types are used. */
const INGRESS = { GVK: { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' } };

/** A host, and the Service that takes its requests. */
export interface Publication {
  readonly name: string;
  readonly host: string;
  readonly backend: Backend;
  readonly tls: boolean;
  readonly annotations: StringMap;
}

/** A host that an endpoint serves through a Gateway. */
export interface GatewayHost {
  readonly gateway: GatewayParent;
  readonly host: string;
}

/** From these, whoever makes a Gateway makes its listeners and certificates. */
export const GATEWAY_HOSTS = defineRegistry<GatewayHost>('flotilla/gateway-hosts');

/** Whether a certificate for `*.<domain>` covers a host. */
export function isDirectlyUnder(host: string, domain: string | undefined): boolean {
  return host.slice(host.indexOf('.') + 1) === domain;
}

/** With no `secretName`, the host has the controller's default certificate. */
export function ingressOf(publication: Publication, ingressClassName: string, secretName?: string): KubernetesObject {
  const { name, host, backend, tls, annotations } = publication;
  const service = { name: backend.service, port: { number: backend.port } };
  return objectOf<k8s.KubeIngressProps>(INGRESS, {
    metadata: { name, namespace: backend.namespace, annotations },
    spec: {
      ingressClassName,
      tls: tls ? [{ hosts: [host], secretName }] : undefined,
      rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service } }] } }],
    },
  });
}

/** With TLS, the backend is on the HTTPS listeners alone, and a second route redirects plain HTTP. */
export function httpRoutesOf(publication: Publication, gateway: GatewayParent): KubernetesObject[] {
  const { name, host, backend, tls, annotations } = publication;
  const route = (metadata: KubernetesObject['metadata'], secure: boolean, rule: JsonObject): KubernetesObject => ({
    apiVersion: `${GATEWAY_API}/v1`,
    kind: 'HTTPRoute',
    metadata: { ...metadata, namespace: backend.namespace },
    spec: { parentRefs: [parentRefOf(gateway, secure)], hostnames: [host], rules: [rule] },
  });
  const served = route({ name, annotations }, tls, {
    backendRefs: [{ name: backend.service, port: backend.port }],
    timeouts: gateway.requestTimeout && { request: gateway.requestTimeout },
  });
  const filters = [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } }];
  return tls ? [served, route({ name: `${name}-redirect` }, false, { filters })] : [served];
}

/** How a route names a Gateway's listeners for HTTPS, or for plain HTTP. */
export function parentRefOf(gateway: GatewayParent, secure: boolean): JsonObject {
  const { name, namespace } = gateway;
  const [sectionName, port] = secure ? [gateway.httpsListener, 443] : [gateway.httpListener, 80];
  return { name, namespace, ...(sectionName === undefined ? { port } : { sectionName }) };
}
