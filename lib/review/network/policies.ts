import { type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { apiOf, type KubernetesObject, type StringMap } from '../../kernel/kubernetes';
import { type LabelSelector, selects } from '../../kernel/selectors';
import type { Pod, Port } from './pods';

export type Direction = 'ingress' | 'egress';

/** One end of a connection. `outside` is any address that is no pod's: a node, the API server, the internet. */
export type End = Pod | 'outside';

/** A cluster's NetworkPolicies, applied as Kubernetes specifies them. */
export class Policies {
  readonly all: readonly KubernetesObject[];
  private readonly namespaceLabels: ReadonlyMap<string, StringMap | undefined>;

  constructor(objects: readonly KubernetesObject[]) {
    this.all = objects.filter((object) => apiOf(object) === 'networking.k8s.io/NetworkPolicy');
    this.namespaceLabels = new Map(
      objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => [metadata.name, metadata.labels]),
    );
  }

  /** The policies that pick a pod. */
  of(pod: Pod): KubernetesObject[] {
    return this.all.filter(
      (policy) =>
        policy.metadata.namespace === pod.namespace &&
        selects(mapAt(policy, 'spec', 'podSelector') as LabelSelector, pod.labels),
    );
  }

  /** The side on which a connection is stopped, if it is. A pod on the host's network counts as its node. */
  blocks(from: End, to: End, port: Port): Direction | undefined {
    const [source, target] = [from, to].map((end) => (end !== 'outside' && end.onHost ? 'outside' : end)) as [End, End];
    if (!this.lets('egress', source, target, port)) return 'egress';
    return this.lets('ingress', target, source, port) ? undefined : 'ingress';
  }

  /** Whether an entry of a rule's `from` or `to` picks a pod. */
  picks(peer: JsonValue, policy: KubernetesObject, pod: Pod): boolean {
    if (valueAt(peer, 'ipBlock')) return false;
    const namespaces = valueAt(peer, 'namespaceSelector') as LabelSelector | undefined;
    const labels = { ...this.namespaceLabels.get(pod.namespace), 'kubernetes.io/metadata.name': pod.namespace };
    return (
      (namespaces ? selects(namespaces, labels) : pod.namespace === policy.metadata.namespace) &&
      selects(mapAt(peer, 'podSelector') as LabelSelector, pod.labels)
    );
  }

  private lets(direction: Direction, own: End, other: End, port: Port): boolean {
    if (own === 'outside') return true;
    const binding = this.of(own).filter((policy) => binds(policy, direction));
    return (
      binding.length === 0 ||
      binding.some((policy) =>
        listAt(policy, 'spec', direction).some((rule) => {
          const [peers, ports] = [listAt(rule, direction === 'ingress' ? 'from' : 'to'), listAt(rule, 'ports')];
          // We know no address, so a block of them is taken to be the right one.
          const matches = (peer: JsonValue): boolean =>
            other === 'outside' ? valueAt(peer, 'ipBlock') !== undefined : this.picks(peer, policy, other);
          return (
            (peers.length === 0 || peers.some(matches)) &&
            (ports.length === 0 || ports.some((allowed) => coversPort(allowed, port)))
          );
        }),
      )
    );
  }
}

function binds(policy: KubernetesObject, direction: Direction): boolean {
  const types = listAt(policy, 'spec', 'policyTypes');
  if (types.length > 0) return types.includes(direction === 'ingress' ? 'Ingress' : 'Egress');
  return direction === 'ingress' || listAt(policy, 'spec', 'egress').length > 0;
}

function coversPort(allowed: JsonValue, { port, protocol, name }: Port): boolean {
  if ((stringAt(allowed, 'protocol') ?? 'TCP') !== protocol) return false;
  const first = valueAt(allowed, 'port');
  if (typeof first !== 'number') return first === undefined || first === name;
  return port >= first && port <= Number(valueAt(allowed, 'endPort') ?? first);
}
