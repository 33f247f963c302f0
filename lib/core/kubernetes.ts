import type { JsonValue } from './json';

export type StringMap = { readonly [key: string]: string };

export type ObjectMetadata = {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
  readonly [key: string]: JsonValue | undefined;
};

/** A Kubernetes object in wire format. */
export type KubernetesObject = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObjectMetadata;
  readonly [key: string]: JsonValue | undefined;
};

/** The API group of an object; empty for the core group. */
export function groupOf(object: { readonly apiVersion: string }): string {
  const slash = object.apiVersion.indexOf('/');
  return slash < 0 ? '' : object.apiVersion.slice(0, slash);
}

/** The object's kind with its group, as `networking.k8s.io/Ingress` or `/Secret`. */
export function apiOf(object: { readonly apiVersion: string; readonly kind: string }): string {
  return `${groupOf(object)}/${object.kind}`;
}

/** What makes two objects the same one to an API server. */
export function identityOf(object: KubernetesObject): string {
  return `${apiOf(object)}/${object.metadata.namespace ?? ''}/${object.metadata.name}`;
}

/** The object as a message names it: `Ingress monitoring/grafana`. */
export function describeObject({ kind, metadata }: KubernetesObject): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
}

export function isDnsLabel(name: string): boolean {
  return /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name);
}

/** Namespaces that every cluster has, which we never create or own. */
export const BUILT_IN_NAMESPACES: readonly string[] = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];
