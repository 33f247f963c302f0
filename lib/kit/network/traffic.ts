import type { JsonValue } from '../../base/json';
import type { StringMap } from '../../kernel/kubernetes';

export interface Listener {
  /** The container's, which is what a policy sees. */
  readonly port: number;
  /** @default 'TCP' */
  readonly protocol?: 'UDP';
  /** The Services that lead to it. Whoever is declared to call one of them is let in. */
  readonly services?: readonly string[];
  /**
   * Who else is let in: pods by the name of their traffic, or `anywhere`, which takes in nodes and the API server.
   * Where the cluster's monitoring is not ours, `prometheus` and `grafana` stand for any pod.
   */
  readonly from?: 'anywhere' | readonly string[];
}

/** What some pods of a component need of the network, beyond DNS. Conformance tests hold this to the real chart. */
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
  /** For pods that reach anywhere: their config, in which every Service of ours that is named lets them in. */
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

/** For a webhook, whose caller is the API server, and for a way into the cluster. */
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
