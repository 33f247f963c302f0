import type { KubernetesObject } from '../kernel/kubernetes';
import type { ClusterModel } from '../kernel/model';
import { NAMESPACES_UNIT } from '../kernel/namespaces';
import { networkUnits } from './bootstrap-network';

/** The cluster's own Namespace objects for some names, so that applying them early changes nothing later. */
export function namespacesNamed(cluster: ClusterModel, names: readonly (string | undefined)[]): KubernetesObject[] {
  return cluster.units
    .filter((unit) => unit.member === undefined)
    .flatMap((unit) => unit.entries.map(({ object }) => object))
    .filter((object) => object.kind === 'Namespace' && names.includes(object.metadata.name));
}

/** What must exist before the engine runs: the namespaces of required Secrets and of the pod network, and its pods' class. */
export function earlyObjects(cluster: ClusterModel): KubernetesObject[] {
  const namespaces = namespacesNamed(cluster, [
    ...cluster.inventory.secrets.filter((secret) => secret.member === undefined).map((secret) => secret.namespace),
    ...networkUnits(cluster).flatMap((unit) => unit.entries.map(({ object }) => object.metadata.namespace)),
  ]);
  const shared = cluster.units.find(({ name }) => name === NAMESPACES_UNIT)?.entries ?? [];
  return [...namespaces, ...shared.map(({ object }) => object).filter(({ kind }) => kind === 'PriorityClass')];
}
