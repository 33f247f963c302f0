import { listAt, mapAt, settle } from '../../base/json';
import type { ClusterTree } from '../../engines/cluster-tree';
import { apiOf, HELM_RELEASE, identityOf, type KubernetesObject } from '../../kernel/kubernetes';
import { isProtectionRenderer } from '../../kernel/protection/post-renderer';
import { maskedChanges } from './masked-changes';
import type { FieldChange } from './values';

/** An object that came or changed. What goes is the engine's to predict. */
export interface ObjectChange {
  /** The unit that has it in the new tree. */
  readonly unit: string;
  readonly before?: KubernetesObject;
  readonly object: KubernetesObject;
  /** Empty for a new object. */
  readonly fields: readonly FieldChange[];
}

/** Compares two versions of a cluster as objects, so that layout, comments, order and units count for nothing. */
export function objectChanges(before: ClusterTree, after: ClusterTree): ObjectChange[] {
  const old = objectsOf(before);
  return [...objectsOf(after)].flatMap(([key, { unit, object }]): ObjectChange[] => {
    const was = old.get(key)?.object;
    if (!was) return [{ unit, object, fields: [] }];
    const fields = was === object ? [] : maskedChanges(readable(was), readable(object));
    return fields.length > 0 ? [{ unit, before: was, object, fields }] : [];
  });
}

function objectsOf({ units, inventory }: ClusterTree): Map<string, { unit: string; object: KubernetesObject }> {
  const members = new Map(inventory.units.map(({ name, member }) => [name, member ?? '']));
  return new Map(
    units.flatMap(({ name: unit, sets }) =>
      sets
        .flatMap(({ owner, objects }) => [...objects, owner])
        .map(({ object }) => [`${members.get(unit)} ${identityOf(object)}`, { unit, object }] as const),
    ),
  );
}

/** A release with our own post-renderer taken out of the list, where it would drown the user's changes. */
function readable(object: KubernetesObject): KubernetesObject {
  const all = apiOf(object) === HELM_RELEASE ? listAt(object, 'spec', 'postRenderers') : [];
  if (!all.some(isProtectionRenderer)) return object;
  const own = all.filter((renderer) => !isProtectionRenderer(renderer));
  const dataProtection = all.filter(isProtectionRenderer).flatMap((one) => listAt(one, 'kustomize', 'patches'));
  const spec = { ...mapAt(object, 'spec'), postRenderers: own.length > 0 ? own : undefined };
  return settle({ ...object, spec, dataProtection }) as KubernetesObject;
}
