import { type ClusterTree, ownerIn } from '../../engines/cluster-tree';
import { engineOf } from '../../engines/engines';
import { kubectl } from '../../engines/removal';
import { describeObject, type KubernetesObject } from '../../kernel/kubernetes';
import type { Destruction } from './model';
import type { ObjectChange } from './objects';
import { joinPath } from './values';

/** The changes to a release's objects that would never arrive, since the engine writes those fields only once. */
export function unappliedChanges(
  tree: ClusterTree,
  release: KubernetesObject,
  changes: readonly ObjectChange[],
): Destruction[] {
  const { title, renderedCharts } = engineOf(tree.inventory.delivery);
  const owner = renderedCharts && ownerIn(tree, release);
  if (!owner) return [];
  return changes.flatMap(({ unit, object, fields }) => {
    const paths = fields.map(({ path }) => path).filter((path) => renderedCharts.isWrittenOnce(owner, object, path));
    if (paths.length === 0) return [];
    return {
      unit,
      change: `a change is not applied: ${describeObject(object)} ${[...new Set(paths.map(joinPath))].join(', ')}`,
      consequence: `${title} writes such a field only when it makes the object, so the cluster keeps what it has.`,
      cleanUp: [`After the push, set it by hand: ${kubectl('edit', object)}`],
    };
  });
}
