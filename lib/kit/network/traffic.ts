import type { JsonValue } from '../../base/json';
import type { StringMap } from '../../kernel/kubernetes';

export interface Listener {
  /** The container port, which is what a NetworkPolicy matches. */
  readonly port: number;
  /** @default 'TCP' */
  readonly protocol?: 'UDP';
  /** The Services in front of the port. Every workload that declares a call to one of them is allowed. */
  readonly services?: readonly string[];
  /**
   * Other allowed callers: workloads by their `Traffic` name, or `anywhere`, which includes nodes and the API server.
   * Where the cluster's monitoring is not ours, `prometheus` and `grafana` stand for any pod.
   */
  readonly from?: 'anywhere' | readonly string[];
}

/** The network traffic that a group of pods needs, besides DNS. Conformance tests check this against the real chart. */
export interface Traffic {
  /** Unique in a cluster. */
  readonly name: string;
  readonly namespace: string;
  readonly labels: StringMap;
  readonly listens?: readonly Listener[];
  /** `anywhere` is for a program whose users decide what it calls. */
  readonly reaches?: 'api-server' | 'anywhere';
  /** The URLs that they call, in the cluster or outside. */
  readonly calls?: readonly string[];
  /** For pods with unrestricted egress: their config. Every Service of ours that it names allows their ingress. */
  readonly config?: JsonValue;
  /** They call each other, on any port. */
  readonly clustered?: boolean;
  /** They are the controller of this class. */
  readonly ingressClass?: string;
  /** They run on the host's network, so their connections come from a node. */
  readonly onHost?: boolean;
  /** They may run beside others' pods, so they get a policy of their own and their namespace gets no default deny. */
  readonly leavesNamespaceOpen?: boolean;
}

export function scrapedOn(port: number): Listener {
  return { port, from: ['prometheus'] };
}

/** For a webhook, which the API server calls, and for a port that clients outside the cluster use. */
export function openOn(port: number, ...services: string[]): Listener {
  return { port, services, from: 'anywhere' };
}

export function instance(name: string): StringMap {
  return { 'app.kubernetes.io/instance': name };
}

export function named(name: string): StringMap {
  return { 'app.kubernetes.io/name': name };
}

export function component(release: string, name: string): StringMap {
  return { ...instance(release), 'app.kubernetes.io/component': name };
}
