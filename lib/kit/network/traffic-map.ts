import type { JsonObject } from '../../base/json';
import { stringsIn } from '../../base/json';
import { valuesByKey } from '../../base/sorting';
import type { PodGroup } from '../../kernel/common-props';
import type { Listener, Traffic } from './traffic';

export interface ServiceName {
  readonly namespace: string;
  readonly service: string;
}

export type Caller = PodGroup | { readonly ingressClass: string };

/** A group of pods with its declared traffic, and what its module knows about the cluster. */
export interface Party extends Traffic {
  readonly apiServerPorts: readonly number[];
  readonly monitored: boolean;
}

export interface Target {
  readonly party: Party;
  readonly listener: Listener;
  /** `<name>.<namespace>`. */
  readonly address: string;
}

type Peer = Party | PodGroup | 'anywhere' | 'any-pod';

export interface Call {
  readonly caller: Caller;
  readonly service: ServiceName;
}

/** Who calls whom in one cluster. */
export class TrafficMap {
  constructor(
    readonly parties: readonly Party[],
    readonly calls: readonly Call[],
  ) {}

  get targets(): Target[] {
    return this.parties.flatMap((party) =>
      (party.listens ?? []).flatMap((listener) =>
        (listener.services ?? []).map((name) => ({ party, listener, address: `${name}.${party.namespace}` })),
      ),
    );
  }

  /** The rules of a workload's NetworkPolicy. */
  rulesOf(party: Party): { ingress: JsonObject[]; egress: JsonObject[] } {
    const among = party.clustered ? [selectorOf(party)] : undefined;
    const ingress = (party.listens ?? []).flatMap((listener) => {
      const peers = this.callersOf(party, listener);
      const from = peers.includes('anywhere') ? undefined : distinct(peers.map(selectorOf));
      return peers.length === 0 ? [] : [{ from, ports: [portOf(listener)] }];
    });
    const egress = [
      ...(among ? [{ to: among }] : []),
      // No address block: Cilium never matches one to a node, and we do not know the address.
      ...(party.reaches === 'api-server' ? [{ ports: party.apiServerPorts.map((port) => portOf({ port })) }] : []),
      ...(party.calls ?? []).flatMap((url) => this.rulesToReach(url, party)),
    ];
    return {
      ingress: [...(among ? [{ from: among }] : []), ...ingress],
      egress: party.reaches === 'anywhere' ? [{}] : distinct([...egress, ...this.grantedTo(party)]),
    };
  }

  /** Who may connect to a listener. */
  callersOf(party: Party, listener: Listener): Peer[] {
    if (listener.from === 'anywhere') return ['anywhere'];
    const addresses = (listener.services ?? []).map((name) => `${name}.${party.namespace}`);
    const calls = (other: Party): boolean =>
      (other.calls ?? []).some((url) => addresses.includes(serviceAt(url, other.namespace) ?? '')) ||
      stringsIn(other.config).some((text) => addresses.some((address) => mentions(text, address)));
    return [
      ...(listener.from ?? []).flatMap((name) => this.podsNamed(name, party)),
      ...this.parties.filter(calls).map(peerOf),
      ...this.calls
        .filter(({ service }) => addresses.includes(`${service.service}.${service.namespace}`))
        .map(({ caller }) => ('ingressClass' in caller ? this.controllerOf(caller.ingressClass) : caller)),
    ];
  }

  private podsNamed(wanted: string, { monitored }: Party): Peer[] {
    const foreignMonitoring = monitored && !this.parties.some(({ name }) => name === 'prometheus');
    if (foreignMonitoring && (wanted === 'prometheus' || wanted === 'grafana')) return ['any-pod'];
    return this.parties.filter(({ name }) => name === wanted).map(peerOf);
  }

  /** A controller that is not ours may be on the host's network, or be a load balancer outside the cluster. */
  private controllerOf(ingressClass: string): Peer {
    const controller = this.parties.find((party) => party.ingressClass === ingressClass);
    return controller ? peerOf(controller) : 'anywhere';
  }

  /** A client that the user lists may be one of our pods, whose egress is denied by default too. */
  private grantedTo(party: Party): JsonObject[] {
    return this.calls
      .filter(({ caller }) => 'namespace' in caller && covers(caller, party))
      .flatMap(({ service }) => this.rulesToService(`${service.service}.${service.namespace}`));
  }

  private rulesToService(address: string | undefined): JsonObject[] {
    return this.targets
      .filter((target) => target.address === address)
      .map(({ party, listener }) => ({ to: [selectorOf(party)], ports: [portOf(listener)] }));
  }

  private rulesToReach(url: string, caller: Party): JsonObject[] {
    const address = serviceAt(url, caller.namespace);
    const ours = this.rulesToService(address);
    if (ours.length > 0) return ours;
    const { port, protocol } = new URL(url);
    // A policy sees the pod's port, not the Service's. A public name may lead to one of our controllers.
    const inCluster = [
      ...(address === undefined ? [] : [{ namespace: address.slice(address.indexOf('.') + 1) }]),
      ...this.parties.filter(({ ingressClass, onHost }) => ingressClass !== undefined && !onHost),
    ];
    return [
      { ports: [portOf({ port: Number(port || (protocol === 'http:' ? 80 : 443)) })] },
      ...(inCluster.length > 0 ? [{ to: distinct(inCluster.map(selectorOf)) }] : []),
    ];
  }
}

/** Whether a text names the Service `<name>.<namespace>`. */
export function mentions(text: string, address: string): boolean {
  return new RegExp(`(?<![-\\w])${address.replace('.', '\\.')}(?![-\\w]|\\.(?!svc\\b)\\w)`).test(text);
}

export function covers(group: PodGroup, pods: PodGroup): boolean {
  return (
    group.namespace === pods.namespace &&
    Object.entries(group.labels ?? {}).every(([key, value]) => pods.labels?.[key] === value)
  );
}

/** The Service that a URL may name, as `<name>.<namespace>`. */
function serviceAt(url: string, home: string): string | undefined {
  const [name, namespace = home, third = 'svc'] = new URL(url).hostname.split('.');
  return third === 'svc' ? `${name}.${namespace}` : undefined;
}

function peerOf(party: Party): Peer {
  return party.onHost ? 'anywhere' : party;
}

function selectorOf(peer: Peer): JsonObject {
  if (typeof peer === 'string') return { namespaceSelector: {} };
  return {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': peer.namespace } },
    podSelector: peer.labels && { matchLabels: peer.labels },
  };
}

function portOf({ port, protocol }: Pick<Listener, 'port' | 'protocol'>): JsonObject {
  return { port, protocol: protocol ?? 'TCP' };
}

/** Sorted too, so that the order in which modules are built does not show. */
function distinct(items: readonly JsonObject[]): JsonObject[] {
  return valuesByKey(new Map(items.map((item) => [JSON.stringify(item), item])));
}
