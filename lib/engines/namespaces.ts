import type { KubernetesObject } from '../kernel/kubernetes';
import type { ClusterModel } from '../kernel/model';

/** The cluster's own Namespace objects for some names, so that applying them early changes nothing later. */
export function namespacesNamed(cluster: ClusterModel, names: readonly (string | undefined)[]): KubernetesObject[] {
  return cluster.units
    .filter((unit) => unit.member === undefined)
    .flatMap((unit) => unit.entries.map(({ object }) => object))
    .filter((object) => object.kind === 'Namespace' && names.includes(object.metadata.name));
}
