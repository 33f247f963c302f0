import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { displayPath } from '../base/user-files';
import { brokenTree } from '../engines/broken-tree';
import type { ClusterTree } from '../engines/cluster-tree';
import { engineOf } from '../engines/engines';
import { clusterFolders, inventoryIn, readCluster } from '../engines/read-tree';
import { type ParsedTexts, TreeFiles } from '../engines/tree-files';
import type { Inventory } from '../kernel/inventory';
import { treeOnDisk } from './diff/stored-tree';
import { refuseHalfWritten } from './half-written';

/** The cluster folders of a tree on disk, sorted; or the folder itself when it is one cluster's. */
export function clusterDirectories(root: string): string[] {
  refuseHalfWritten(root);
  if (existsSync(join(root, 'inventory.json'))) return [root];
  const folders = [...clusterFolders(filesIn(root)).values()].sort();
  if (folders.length > 0) return folders.map((folder) => join(root, folder.slice(0, -1)));
  throw brokenTree(displayPath(root), 'holds no <cluster>/inventory.json', 'name the folder that flotilla synth wrote');
}

/** Reads the cluster in a folder on disk. Clusters that are read with the same `parsed` share the work. */
export function readClusterTree(directory: string, parsed?: ParsedTexts): ClusterTree {
  const inventory = readInventory(directory);
  const { clustersFolder } = engineOf(inventory.delivery);
  const folder = `${clustersFolder}${basename(resolve(directory))}/`;
  return readCluster(filesIn(join(directory, folder.replace(/[^/]+/g, '..')), parsed), folder, inventory);
}

export function readInventory(directory: string): Inventory {
  return inventoryIn(filesIn(directory), '');
}

function filesIn(root: string, parsed?: ParsedTexts): TreeFiles {
  return new TreeFiles({ ...treeOnDisk(root), label: displayPath(resolve(root)) || '.' }, parsed);
}
