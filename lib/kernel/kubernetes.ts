import type { GroupVersionKind } from 'cdk8s';
import type { k8s } from 'cdk8s-plus-28';
import type { JsonValue } from '../base/json';
import { type JsonObject, mapAt, stringAt, valueAt } from '../base/json';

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

export const HELM_RELEASE = 'helm.toolkit.fluxcd.io/HelmRelease';

export function isCrd(object: KubernetesObject): boolean {
  return apiOf(object) === 'apiextensions.k8s.io/CustomResourceDefinition';
}

/** The kind that a CRD defines, as `group/Kind`. */
export function definedApi(crd: JsonValue): string {
  return `${stringAt(crd, 'spec', 'group')}/${stringAt(crd, 'spec', 'names', 'kind')}`;
}

/** The pod that a built-in workload starts, as its `metadata` and `spec`. */
export function podTemplateOf(object: KubernetesObject): JsonObject | undefined {
  return [[], ['spec', 'template'], ['spec', 'jobTemplate', 'spec', 'template']]
    .map((path) => mapAt(object, ...path))
    .find((holder) => valueAt(holder, 'spec', 'containers'));
}

/** Namespaces that every cluster has, which we never create or own. */
export const BUILT_IN_NAMESPACES: readonly string[] = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];

export const FLUX_NAMESPACE = 'flux-system';

/** The annotation that keeps Flux from deleting an object that has left the tree. */
export const NEVER_PRUNE: StringMap = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };

/** The annotation that keeps Helm from deleting an object, which even a retried install would do. */
export const KEEP_ON_UNINSTALL: StringMap = { 'helm.sh/resource-policy': 'keep' };

/**
 * An object that is typed by its generated class but not converted by it, which is slow. Only for fields that have the
 * same name in TypeScript as on the wire.
 */
export function objectOf<Props extends object>(
  kind: { readonly GVK: GroupVersionKind; readonly manifest?: (props: Props) => unknown },
  props: NoInfer<Props>,
): KubernetesObject {
  return { apiVersion: kind.GVK.apiVersion, kind: kind.GVK.kind, ...props } as unknown as KubernetesObject;
}

/** cdk8s-plus's classes for the built-in kinds, loaded on first use because they are slow to load. */
export function kube(): typeof k8s {
  classes ??= require('cdk8s-plus-28/lib/imports/k8s') as typeof k8s;
  return classes;
}

let classes: typeof k8s | undefined;

/** Whether Services of the type LoadBalancer get their addresses from it. */
export function isAddressPool(object: KubernetesObject): boolean {
  return ['metallb.io/IPAddressPool', 'cilium.io/CiliumLoadBalancerIPPool'].includes(apiOf(object));
}
