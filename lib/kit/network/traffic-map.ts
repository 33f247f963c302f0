import type { JsonObject } from '../../base/json';
import { stringsIn } from '../../base/json';
import { valuesByKey } from '../../base/sorting';
import type { PodGroup } from '../../kernel/common-props';
import type { ServiceName } from '../web/backends';
import type { Listener, Traffic } from './traffic';

export type Caller = PodGroup | { readonly ingressClass: string };

/** A group of pods with its declared traffic, and what its module knows about the cluster. */
export interface Workload extends Traffic {
  readonly apiServerPorts: readonly number[];
  readonly monitored: boolean;
}

export interface Target {
  readonly workload: Workload;
  readonly listener: Listener;
  /** `<name>.<namespace>`. */
  readonly address: string;
}

type Peer = Workload | PodGroup | 'anywhere' | 'any-pod';

export interface Call {
  readonly caller: Caller;
  readonly service: ServiceName;
}

/** Who calls whom in one cluster. */
export class TrafficMap {
  constructor(
    readonly workloads: readonly Workload[],
    readonly calls: readonly Call[],
  ) {}

  get targets(): Target[] {
    return this.workloads.flatMap((workload) =>
      (workload.listens ?? []).flatMap((listener) =>
        (listener.services ?? []).map((name) => ({ workload, listener, address: `${name}.${workload.namespace}` })),
      ),
    );
  }

  /** The rules of a workload's NetworkPolicy. */
  rulesOf(workload: Workload): { ingress: JsonObject[]; egress: JsonObject[] } {
    const among = workload.clustered ? [selectorOf(workload)] : undefined;
    const ingress = (workload.listens ?? []).flatMap((listener) => {
      const peers = this.callersOf(workload, listener);
      const from = peers.includes('anywhere') ? undefined : distinct(peers.map(selectorOf));
      return peers.length === 0 ? [] : [{ from, ports: [portOf(listener)] }];
    });
    const egress = [
      ...(among ? [{ to: among }] : []),
      // No address block: Cilium never matches one to a node, and we do not know the address.
      ...(workload.reaches === 'api-server'
        ? [{ ports: workload.apiServerPorts.map((port) => portOf({ port })) }]
        : []),
      ...(workload.calls ?? []).flatMap((url) => this.rulesToReach(url, workload)),
    ];
    return {
      ingress: [...(among ? [{ from: among }] : []), ...ingress],
      egress: workload.reaches === 'anywhere' ? [{}] : distinct([...egress, ...this.grantedTo(workload)]),
    };
  }

  /** Who may connect to a listener. */
  callersOf(workload: Workload, listener: Listener): Peer[] {
    if (listener.from === 'anywhere') return ['anywhere'];
    const addresses = (listener.services ?? []).map((name) => `${name}.${workload.namespace}`);
    const calls = (other: Workload): boolean =>
      (other.calls ?? []).some((url) => addresses.includes(serviceAt(url, other.namespace) ?? '')) ||
      stringsIn(other.config).some((text) => addresses.some((address) => mentions(text, address)));
    return [
      ...(listener.from ?? []).flatMap((name) => this.podsNamed(name, workload)),
      ...this.workloads.filter(calls).map(peerOf),
      ...this.calls
        .filter(({ service }) => addresses.includes(`${service.service}.${service.namespace}`))
        .map(({ caller }) => ('ingressClass' in caller ? this.controllerOf(caller.ingressClass) : caller)),
    ];
  }

  private podsNamed(wanted: string, { monitored }: Workload): Peer[] {
    const foreignMonitoring = monitored && !this.workloads.some(({ name }) => name === 'prometheus');
    if (foreignMonitoring && (wanted === 'prometheus' || wanted === 'grafana')) return ['any-pod'];
    return this.workloads.filter(({ name }) => name === wanted).map(peerOf);
  }

  /** A controller that is not ours may be on the host's network, or be a load balancer outside the cluster. */
  private controllerOf(ingressClass: string): Peer {
    const controller = this.workloads.find((workload) => workload.ingressClass === ingressClass);
    return controller ? peerOf(controller) : 'anywhere';
  }

  /** A client that the user lists may be one of our pods, whose egress is denied by default too. */
  private grantedTo(workload: Workload): JsonObject[] {
    return this.calls
      .filter(({ caller }) => 'namespace' in caller && covers(caller, workload))
      .flatMap(({ service }) => this.rulesToService(`${service.service}.${service.namespace}`));
  }

  private rulesToService(address: string | undefined): JsonObject[] {
    return this.targets
      .filter((target) => target.address === address)
      .map(({ workload, listener }) => ({ to: [selectorOf(workload)], ports: [portOf(listener)] }));
  }

  private rulesToReach(url: string, caller: Workload): JsonObject[] {
    const address = serviceAt(url, caller.namespace);
    const ours = this.rulesToService(address);
    if (ours.length > 0) return ours;
    const { port, protocol } = new URL(url);
    // A policy sees the pod's port, not the Service's. A public name may lead to one of our controllers.
    const inCluster = [
      ...(address === undefined ? [] : [{ namespace: address.slice(address.indexOf('.') + 1) }]),
      ...this.workloads.filter(({ ingressClass, onHost }) => ingressClass !== undefined && !onHost),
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

function peerOf(workload: Workload): Peer {
  return workload.onHost ? 'anywhere' : workload;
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
