import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath } from '../base/user-files';
import { brokenTree } from '../engines/broken-tree';
import { SWAP_FOLDER, SWAP_JOURNAL } from '../kernel/tree-files';

/** Throws a `ConfigError` if synth stopped while it replaced a tree's files. `folder` is the tree or one cluster's folder. */
export function refuseHalfWritten(folder: string): void {
  const isCluster = existsSync(join(folder, 'inventory.json'));
  // Under Rancher Fleet a cluster's folder is two levels down.
  const roots = isCluster ? [join(folder, '..'), join(folder, '..', '..')] : [folder];
  const root = roots.find((one) => existsSync(join(one, SWAP_FOLDER, SWAP_JOURNAL)));
  if (root === undefined) return;
  const message = 'is half written: synth stopped while it replaced the files';
  throw brokenTree(displayPath(root), message, 'run flotilla synth again, which finishes it');
}
