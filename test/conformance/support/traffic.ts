import { Wiring } from '../../../lib/review/network/connections';
import { type Pod, solverOf } from '../../../lib/review/network/pods';
import { type End, Policies } from '../../../lib/review/network/policies';
import { readable } from '../../../lib/review/objects';
import type { Rendered } from './render';

export const tcp = (port: number) => ({ port, protocol: 'TCP' });
const titleOf = (end: End) => (end === 'outside' ? end : end.title);

/** The operator gives these a ServiceAccount with a role. */
const OPERATED_API_CLIENTS = ['prometheus', 'prometheus-agent', 'fluentbit', 'event-tailer'];

/** A pod that the tree does not have. */
export function stranger(namespace: string, labels = {}): Pod {
  return { title: `a pod in ${namespace}`, namespace, labels, ports: [], onHost: false, owner: undefined as any };
}

/** The pods and policies of a render, with more connections than `flotilla verify` can be sure of. */
export class Network {
  readonly wiring: Wiring;
  readonly policies: Policies;
  readonly closed: string[];

  constructor(
    private readonly rendered: Rendered,
    keep: (policy: any) => any = (policy) => policy,
  ) {
    this.wiring = new Wiring(rendered.cluster.objects);
    this.policies = new Policies(
      rendered.objects.flatMap((object) => (object.kind === 'NetworkPolicy' ? (keep(object) ?? []) : object)),
    );
    this.closed = rendered
      .all('NetworkPolicy')
      .filter(({ metadata }) => metadata.name === 'flotilla-default-deny')
      .map(({ metadata }) => metadata.namespace);
  }

  pod(title: string): Pod {
    const found = this.wiring.pods.filter((pod) => pod.title.endsWith(title));
    if (found.length !== 1) throw new Error(`${title} is ${found.length} of: ${this.wiring.pods.map(titleOf)}`);
    return found[0];
  }

  allows(from: End, to: End, port: number, protocol = 'TCP'): boolean {
    return this.policies.blocks(from, to, { port, protocol }) === undefined;
  }

  needed(): { from: End; to: End; port: any; purpose: string }[] {
    const dns = stranger('kube-system', { 'k8s-app': 'kube-dns' });
    const each = (purpose: string, from: Pod, ends: End[], ports: any[]) =>
      ends.flatMap((to) => ports.map((port) => ({ from, to, port, purpose })));
    return [
      ...this.wiring.connections(),
      // Kyverno registers its webhooks when it runs.
      ...this.rendered
        .all('Service')
        .filter(({ metadata }) => metadata.namespace === 'kyverno')
        .flatMap(({ metadata }) => this.wiring.behind({ ...metadata, port: 443 }))
        .map((backend) => ({ ...backend, from: 'outside' as const, purpose: 'webhook' })),
      ...this.wiring.pods.flatMap((pod) => [
        ...each('dns', pod, [dns, 'outside'], [tcp(53), { port: 53, protocol: 'UDP' }]),
        ...each('api-server', pod, this.hasRole(pod) ? ['outside'] : [], [tcp(443), tcp(6443)]),
        ...this.namedBy(pod).map((backend) => ({ ...backend, from: pod, purpose: 'short name' })),
        ...this.bucketPorts(pod).flatMap((port) => each('bucket', pod, ['outside'], [tcp(port)])),
      ]),
    ];
  }

  stopped(needed = this.needed()): string[] {
    return needed
      .filter(({ from, to, port }) => this.policies.blocks(from, to, port))
      .map(({ from, to, port, purpose }) => `${purpose}: ${titleOf(from)} -> ${titleOf(to)}:${port.port}`);
  }

  /** Selectors of our policies that pick no pod, and ports that none of the picked pods has. */
  idle(): string[] {
    const solvers = this.closed.map((namespace) =>
      solverOf({ object: { kind: 'Ingress', metadata: { namespace } } } as any),
    );
    const pods = [...this.wiring.pods, ...solvers];
    const served = this.rendered.all('Service').flatMap(({ metadata }) => this.wiring.behind(metadata));
    const has = (pod: Pod, wanted: any) =>
      [...pod.ports, ...served.filter(({ to }) => to === pod).map(({ port }) => port)].some(
        ({ port, protocol }) => port === wanted.port && protocol === wanted.protocol,
      );
    return this.policies.all.flatMap((policy: any) => {
      const { metadata, spec } = policy;
      const picked = (peer: any) => pods.filter((pod) => this.policies.picks(peer, policy, pod));
      const own = picked({ podSelector: spec.podSelector });
      const rules = [...(spec.ingress ?? []), ...(spec.egress ?? [])];
      const missing = (among: Pod[], ports: any[] = []) => ports.filter((port) => !among.some((pod) => has(pod, port)));
      return [
        ...(own.length === 0 ? [spec.podSelector] : []),
        ...rules.flatMap(({ from, to }) => from ?? to ?? []).filter((peer) => picked(peer).length === 0),
        ...(spec.ingress ?? []).flatMap(({ ports }) => missing(own, ports)),
        ...(spec.egress ?? []).flatMap(({ to, ports }) => (to ? missing(to.flatMap(picked), ports) : [])),
      ].map((what) => `${metadata.namespace}/${metadata.name}: ${JSON.stringify(what)}`);
    });
  }

  private hasRole({ spec, namespace, labels }: Pod): boolean {
    if (!spec) return OPERATED_API_CLIENTS.includes(labels['app.kubernetes.io/name']);
    const account = spec.serviceAccountName ?? spec.serviceAccount;
    return [...this.rendered.all('RoleBinding'), ...this.rendered.all('ClusterRoleBinding')].some(
      ({ subjects, roleRef, metadata }) =>
        subjects?.some((one) => one.name === account && (one.namespace ?? metadata.namespace) === namespace) &&
        (roleRef.kind === 'ClusterRole' ||
          this.rendered.all('Role').some((role) => role.metadata.name === roleRef.name)),
    );
  }

  /** A pod's arguments, variables and mounted config. */
  private textOf(pod: Pod): string {
    const { containers = [], initContainers = [] }: any = pod.spec ?? {};
    this.readers ??= this.rendered.objects.map((object) => [object, this.wiring.readersOf(object)]);
    const read = this.readers.filter(([, pods]) => pods.includes(pod)).map(([object]) => object);
    return JSON.stringify([
      [...containers, ...(initContainers ?? [])].map(({ command, args, env }) => [
        // The first word is the program, which may be named like a Service.
        command?.slice(1),
        args,
        env?.map(({ value }) => value),
      ]),
      read.map((object) => readable(object).data ?? object.spec),
    ]).replaceAll('\\n', ' ');
  }

  private readers?: [any, Pod[]][];

  /** Charts call their own parts by a Service's bare name. */
  private namedBy(pod: Pod) {
    const text = this.textOf(pod);
    return this.rendered
      .all('Service')
      .filter(({ metadata }) => metadata.namespace === pod.namespace && metadata.name.includes('-'))
      .filter(({ metadata }) => new RegExp(`[\\s"+/]${metadata.name}(:\\d|["\\s])`).test(text))
      .flatMap(({ metadata }) => this.wiring.behind(metadata))
      .filter(({ to }) => to.owner.release === pod.owner.release && to !== pod);
  }

  private bucketPorts(pod: Pod): number[] {
    return [...this.textOf(pod).matchAll(/s3\.example\.com(?::(\d+))?/g)].map(([, port = 443]) => Number(port));
  }
}
