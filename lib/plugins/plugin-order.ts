import type { Construct } from 'constructs';
import {
  addFinalizer,
  builtInKind,
  DEPENDENCIES,
  defineRegistry,
  groupOf,
  isAddressPool,
  isBuiltInGroup,
  type KubernetesObject,
} from '../addon';

/** A Helm release or a Kustomize folder. Releases come before folders, and each in the order given. */
export interface EarlierPlugin {
  readonly units: readonly string[];
  /** The namespaces in which it may wait for something before it is ready. */
  readonly waitsIn: readonly string[] | 'any';
  readonly providesAddresses?: boolean;
}

const WORKLOAD = /^(Pod|Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob)$/;

const PLUGINS = defineRegistry<EarlierPlugin>('flotilla/plugins');

/** Registers a plugin's units. The first of them waits for those that `waitsFor` picks from the plugins before it. */
export function addPlugin(
  scope: Construct,
  plugin: EarlierPlugin,
  waitsFor: (earlier: readonly EarlierPlugin[]) => readonly string[],
): void {
  PLUGINS.add(scope, plugin);
  addFinalizer(scope, (cluster) => {
    const all = cluster.all(PLUGINS);
    const [unit = ''] = plugin.units;
    for (const on of waitsFor(all.slice(0, all.indexOf(plugin)))) DEPENDENCIES.add(scope, { unit, on, weak: true });
  });
}

export function waitsIn(objects: readonly KubernetesObject[]): EarlierPlugin['waitsIn'] {
  // A custom resource may wait for anything, as a ClusterIssuer does for a Secret in cert-manager's namespace.
  if (!objects.every((object) => isBuiltInGroup(groupOf(object)))) return 'any';
  return objects.filter(({ kind }) => WORKLOAD.test(kind) || kind === 'PersistentVolumeClaim').map(namespaceOf);
}

/**
 * The units that a folder waits for. furyctl does not wait for a plugin to be ready and Flux does, so a folder that only
 * supplies others must not wait for a plugin that may need it, nor for any after that one.
 */
export function unitsBefore(
  earlier: readonly EarlierPlugin[],
  objects: readonly KubernetesObject[],
  providesStorage = objects.some(({ kind }) => kind === 'StorageClass'),
): string[] {
  const builtIn = objects.every((object) => isBuiltInGroup(groupOf(object)));
  if (builtIn && providesStorage) return [];
  // Any other plugin may have a Service that waits for one of the pool's addresses.
  const loadBalancers = earlier.filter(({ providesAddresses }) => providesAddresses);
  if (loadBalancers.length > 0 && objects.some(isAddressPool)) return loadBalancers.flatMap(({ units }) => units);
  const supplied = builtIn && !objects.some(({ kind }) => WORKLOAD.test(kind)) ? objects : [];
  const mayNeed = ({ waitsIn: namespaces }: EarlierPlugin): boolean =>
    supplied.some(
      (object) =>
        namespaces === 'any' ||
        (isClusterWide(object) ? namespaces.length > 0 : namespaces.includes(namespaceOf(object))),
    );
  const first = earlier.findIndex(mayNeed);
  return (first < 0 ? earlier : earlier.slice(0, first)).flatMap(({ units }) => units);
}

function isClusterWide({ kind }: KubernetesObject): boolean {
  // A RoleBinding may be for an account of another namespace.
  return kind === 'RoleBinding' || (kind !== 'Namespace' && builtInKind(kind)?.clusterScoped !== false);
}

function namespaceOf({ kind, metadata }: KubernetesObject): string {
  return kind === 'Namespace' ? metadata.name : (metadata.namespace ?? 'default');
}
