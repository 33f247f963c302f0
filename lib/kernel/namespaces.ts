import type { Construct } from 'constructs';
import { deepMerge, type JsonObject } from '../base/json';
import { environmentOf } from './environment';
import { BUILT_IN_NAMESPACES, FLUX_NAMESPACE, type StringMap } from './kubernetes';
import { SYSTEM_NAMESPACES } from './records';
import { type BuiltCluster, defineRegistry } from './registry';
import { addShared } from './shared-units';
import { treeAppOf } from './tree-app';

export const NAMESPACES_UNIT = 'namespaces';

/** For a namespace whose pods need access to the node, on clusters with Pod Security admission. */
export const PRIVILEGED_LABELS: StringMap = { 'pod-security.kubernetes.io/enforce': 'privileged' };

export interface NamespaceMetadata {
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

const REQUESTS = defineRegistry<NamespaceMetadata & { readonly name: string }>('flotilla/namespaces');

/** Creates a namespace, once however many constructs ask for it, with the labels of them all. */
export function ensureNamespace(scope: Construct, name: string, metadata: NamespaceMetadata = {}): void {
  const { system, units } = environmentOf(scope);
  if (system) SYSTEM_NAMESPACES.add(scope, name);
  if (BUILT_IN_NAMESPACES.includes(name) || name === FLUX_NAMESPACE) return;
  if (units && !units.includes(NAMESPACES_UNIT)) return;
  if (metadata.labels || metadata.annotations) REQUESTS.add(scope, { ...metadata, name });
  addShared(
    scope,
    { name: NAMESPACES_UNIT, keep: true },
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
    (cluster) => ({ metadata: requestedFor(name, cluster) }),
  );
}

function requestedFor(name: string, cluster: BuiltCluster): JsonObject {
  const requests = cluster.all(REQUESTS).filter((request) => request.name === name);
  const labels = deepMerge(...requests.map((request) => request.labels));
  const annotations = deepMerge(...requests.map((request) => request.annotations));
  return Object.fromEntries(Object.entries({ annotations, labels }).filter(([, map]) => Object.keys(map).length > 0));
}

/** The namespaces of Kubernetes, of the engine and of the platform's own software. */
export function systemNamespaces(cluster: BuiltCluster): string[] {
  const engine = treeAppOf(cluster.chart)?.engineNamespace ?? FLUX_NAMESPACE;
  return [...new Set(['kube-system', FLUX_NAMESPACE, engine, ...cluster.all(SYSTEM_NAMESPACES)])].sort();
}

/** The namespaces that the policies of `scope` must exempt: the system namespaces and some more. */
export function exemptNamespaces(
  scope: Construct,
  cluster: BuiltCluster,
  additional: readonly string[] = [],
): string[] {
  const system = systemNamespaces(cluster);
  if (system.includes('default')) {
    environmentOf(scope).report.warn(
      'exempts the namespace default from every policy, since a plugin is installed there',
      'give the fleet a namespace of its own',
    );
  }
  return [...new Set([...system, ...additional])].sort();
}
