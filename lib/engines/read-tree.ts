import type { Inventory } from '../kernel/inventory';
import { brokenTree } from './broken-tree';
import type { ClusterTree } from './cluster-tree';
import { ENGINES, engineOf } from './engines';
import { parseInventory } from './parse-inventory';
import type { TreeFiles } from './tree-files';

/** The folder of each cluster in a tree of any engine, by the cluster's name. */
export function clusterFolders({ tree }: TreeFiles): Map<string, string> {
  const parents = new Set(Object.values(ENGINES).map(({ clustersFolder }) => clustersFolder));
  return new Map(
    [...parents].flatMap((parent) =>
      tree
        .list(parent)
        .filter((name) => name.endsWith('/') && tree.list(parent + name).includes('inventory.json'))
        .map((name) => [name.slice(0, -1), parent + name] as const),
    ),
  );
}

export function inventoryIn(files: TreeFiles, folder: string): Inventory {
  const path = `${folder}inventory.json`;
  const inventory = parseInventory(files.text(path), files.shown(path));
  if (Object.hasOwn(ENGINES, inventory.delivery)) return inventory;
  throw brokenTree(files.shown(path), `names the unknown delivery "${inventory.delivery}"`, 'upgrade flotilla');
}

/** The one reader of trees: what the engine would apply to a cluster. Throws a `ConfigError` on a broken tree. */
export function readCluster(files: TreeFiles, folder: string, inventory = inventoryIn(files, folder)): ClusterTree {
  return {
    ...engineOf(inventory.delivery).read(files, folder, inventory),
    name: inventory.cluster,
    inventory,
    files,
  };
}
