import { type JsonValue, listAt, stringAt, valueAt } from '../../base/json';
import { apiOf, groupOf, type KubernetesObject } from '../../kernel/kubernetes';

export const INGRESS_API = 'networking.k8s.io/Ingress';
export const GATEWAY_API = 'gateway.networking.k8s.io';

export interface ServiceName {
  readonly namespace: string;
  readonly service: string;
}

/** Whether it is a route of the Gateway API, of any protocol. */
export function isRoute(object: KubernetesObject): boolean {
  return groupOf(object) === GATEWAY_API && object.kind.endsWith('Route');
}

export function isIngressOrRoute(object: KubernetesObject): boolean {
  return apiOf(object) === INGRESS_API || isRoute(object);
}

/** The Services to which an Ingress or a route sends requests, or copies of them. */
export function servicesBehind(object: KubernetesObject): ServiceName[] {
  const rules = listAt(object, 'spec', 'rules');
  const references = isRoute(object)
    ? rules.flatMap(routeReferences)
    : [
        valueAt(object, 'spec', 'defaultBackend', 'service'),
        ...rules.flatMap((rule) => listAt(rule, 'http', 'paths')).map((path) => valueAt(path, 'backend', 'service')),
      ];
  return references.flatMap((reference) => {
    const service = stringAt(reference, 'name');
    const namespace = stringAt(reference, 'namespace') ?? object.metadata.namespace ?? '';
    return service && (stringAt(reference, 'kind') ?? 'Service') === 'Service' ? [{ namespace, service }] : [];
  });
}

function routeReferences(rule: JsonValue): (JsonValue | undefined)[] {
  const backends = listAt(rule, 'backendRefs');
  const filters = [rule, ...backends].flatMap((holder) => listAt(holder, 'filters'));
  return [...backends, ...filters.map((filter) => valueAt(filter, 'requestMirror', 'backendRef'))];
}
