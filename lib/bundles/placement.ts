import type { Construct } from 'constructs';
import {
  apiOf,
  BUILT_IN_NAMESPACES,
  deepMerge,
  definedApi,
  describeObject,
  ensureNamespace,
  FLUX_NAMESPACE,
  isBuiltInClusterScoped,
  type KubernetesObject,
  stringAt,
} from '../addon';
import type { ResolvedOptions } from './merge-options';
import type { BundleConfig } from './props';
import { customizationsOf } from './targeting';

/** Custom kinds with no namespace that bundles often hold. Any other gets one, which an API server drops if need be. */
const CLUSTER_SCOPED =
  /^(cert-manager\.io\/ClusterIssuer|kyverno\.io\/Cluster\w+|external-secrets\.io\/Cluster\w+|(constraints|templates)\.gatekeeper\.sh\/\w+|snapshot\.storage\.k8s\.io\/VolumeSnapshot(Class|Content)|gateway\.networking\.k8s\.io\/GatewayClass)$/;

/** Gives manifests the namespace that Helm would. */
export function placeObjects(objects: readonly KubernetesObject[], resolved: ResolvedOptions): KubernetesObject[] {
  const { namespace: forced } = resolved.options;
  const defined = objects
    .filter((object) => object.kind === 'CustomResourceDefinition' && stringAt(object, 'spec', 'scope') === 'Cluster')
    .map(definedApi);
  return objects.map((object) => {
    const api = apiOf(object);
    const hasNone = isBuiltInClusterScoped(api) || CLUSTER_SCOPED.test(api) || defined.includes(api);
    if (hasNone && forced) {
      resolved
        .at('namespace')
        .error(`forbids ${describeObject(object)}, which has no namespace`, 'use defaultNamespace');
    }
    const namespace = hasNone ? undefined : (forced ?? (object.metadata.namespace || resolved.namespace));
    const { namespace: _, ...metadata } = object.metadata;
    return { ...object, metadata: { ...metadata, ...(namespace && { namespace }) } };
  });
}

/** Whether a namespace's labels or annotations differ by cluster, which Rancher Fleet cannot have them do. */
export function customizesNamespace(config: BundleConfig): boolean {
  return customizationsOf(config).some(({ target }) => target.namespaceLabels || target.namespaceAnnotations);
}

export type NamespaceMaker = 'tree' | 'rancher' | 'nobody';

/** Rancher Fleet makes and labels a bundle's namespace itself, but sets no pod security label. */
export function namespaceMakerOf({ options }: ResolvedOptions, byTree: boolean): NamespaceMaker {
  if (options.createNamespace === false) return 'nobody';
  const keys = Object.keys(options.namespaceLabels ?? {});
  return byTree || keys.some((key) => key.startsWith('pod-security.kubernetes.io/')) ? 'tree' : 'rancher';
}

/** Has the bundle's namespace made with its labels, and gives the objects, among which it may be. */
export function withNamespace(
  scope: Construct,
  objects: readonly KubernetesObject[],
  resolved: ResolvedOptions,
  maker: NamespaceMaker,
): readonly KubernetesObject[] {
  const { namespace: name, options } = resolved;
  const metadata = { labels: options.namespaceLabels, annotations: options.namespaceAnnotations };
  const own = objects.find((object) => apiOf(object) === '/Namespace' && object.metadata.name === name);
  if (own)
    return objects.map((object) => (object === own ? (deepMerge(own, { metadata }) as KubernetesObject) : object));
  if (maker === 'rancher') return objects;
  const isOurs = maker === 'tree' && ![...BUILT_IN_NAMESPACES, FLUX_NAMESPACE].includes(name);
  if (isOurs) ensureNamespace(scope, name, metadata);
  for (const field of ['namespaceLabels', 'namespaceAnnotations'] as const) {
    if (isOurs || Object.keys(options[field] ?? {}).length === 0) continue;
    resolved
      .at(field)
      .warn(`has no effect on ${name}, which this tree does not make`, 'add the Namespace as a manifest');
  }
  return objects;
}
