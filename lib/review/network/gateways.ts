import { type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { apiOf, type KubernetesObject, type StringMap } from '../../kernel/kubernetes';
import { type LabelSelector, selects } from '../../kernel/selectors';
import { GATEWAY_API } from '../../kit/web/backends';
import type { Installed } from '../rendered-cluster';

export const GATEWAY = `${GATEWAY_API}/Gateway`;

/** A route's reference to a Gateway. */
export interface Parent {
  readonly index: number;
  readonly reference: JsonValue;
  readonly namespace: string;
  /** Absent if the tree does not have it. */
  readonly gateway?: Installed;
}

export function parentsOf({ object, destination }: Installed, objects: readonly Installed[]): Parent[] {
  return listAt(object, 'spec', 'parentRefs').flatMap((reference, index) => {
    if ((stringAt(reference, 'kind') ?? 'Gateway') !== 'Gateway') return [];
    const namespace = stringAt(reference, 'namespace') ?? object.metadata.namespace ?? '';
    const gateway = gatewaysIn(objects, destination, namespace).find(
      (one) => one.object.metadata.name === stringAt(reference, 'name'),
    );
    return [{ index, reference, namespace, gateway }];
  });
}

export function gatewaysIn(objects: readonly Installed[], destination: string, namespace: string): Installed[] {
  return objects.filter(
    (one) =>
      apiOf(one.object) === GATEWAY && one.destination === destination && one.object.metadata.namespace === namespace,
  );
}

/** Why no listener takes a route, by the Gateway API's rules. `labels` are its namespace's, where the tree has that. */
export function refusalOf(
  gateway: KubernetesObject,
  route: KubernetesObject,
  reference: JsonValue,
  labels: StringMap | undefined,
): string | undefined {
  const fits = (listener: JsonValue, ours: string, theirs: string): boolean =>
    [undefined, valueAt(listener, theirs)].includes(valueAt(reference, ours));
  const named = listAt(gateway, 'spec', 'listeners').filter(
    (listener) => fits(listener, 'sectionName', 'name') && fits(listener, 'port', 'port'),
  );
  if (named.length === 0) return 'has no such listener';
  const hosts = listAt(route, 'spec', 'hostnames').map(String);
  const forHost = named.filter((listener) => {
    const hostname = stringAt(listener, 'hostname');
    return !hostname || hosts.length === 0 || hosts.some((host) => matches(hostname, host) || matches(host, hostname));
  });
  if (forHost.length === 0) return `has no listener there for ${hosts.join(' or ')}`;
  const { namespace = '' } = route.metadata;
  const admits = (listener: JsonValue): boolean => {
    const { from = 'Same', selector } = mapAt(listener, 'allowedRoutes', 'namespaces');
    if (from !== 'Selector') return from === 'All' || namespace === gateway.metadata.namespace;
    return !labels || selects(selector as LabelSelector, { ...labels, 'kubernetes.io/metadata.name': namespace });
  };
  return forHost.some(admits) ? undefined : `admits no route of namespace ${namespace} there`;
}

function matches(pattern: string, host: string): boolean {
  return pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));
}
