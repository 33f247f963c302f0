import type { Reporter } from '../../base/diagnostics';
import { placeInRepository } from '../../base/repository';
import type { TreeLocation } from '../../engines/engine';
import { ENGINES } from '../../engines/engines';
import type { StoredTree } from '../../engines/tree-files';
import { TreeFiles } from '../../engines/tree-files';
import { refuseHalfWritten } from '../half-written';
import { treeInGit } from './git-tree';
import { treeOnDisk } from './stored-tree';

/**
 * The old and the new tree of `flotilla diff`: two folders, or one folder and its state at `base`.
 * Every unit names the tree's path in the repository, so a tree that moved is reported once, and not as a change to each.
 */
export function comparedTrees(
  folders: readonly string[],
  base: string | undefined,
  report: Reporter,
): [before: StoredTree, after: StoredTree] {
  const [first = 'dist', last = first] = folders;
  for (const folder of [first, last]) refuseHalfWritten(folder);
  const after = treeOnDisk(last);
  const before = base === undefined ? treeOnDisk(first) : treeInGit(base, last, report);
  const [from, to] = [placeOf(before), placeOf(after)];
  if (!from || !to || from.path === to.path) return [before, after];
  // Two folders that were written side by side for a comparison each lead to themselves.
  const isScratch =
    base === undefined && (from.path === placeInRepository(first) || to.path === placeInRepository(last));
  if (!isScratch) {
    report.warn(
      `the tree's path in the repository changes from ${from.path || '.'} to ${to.path || '.'}, and the clusters still read the old one`,
      `after the push, apply ${to.location.entryPoint} again`,
    );
  }
  return [atUsualPath(before, from), atUsualPath(after, to)];
}

interface Place {
  /** The path that the engine is told to read, from the repository's root. */
  readonly path: string;
  readonly location: TreeLocation;
}

function placeOf(tree: StoredTree): Place | undefined {
  return Object.values(ENGINES)
    .map(({ location }) => ({ location, path: location.pathOf(new TreeFiles(tree)) }))
    .find((place): place is Place => place.path !== undefined);
}

/** The tree as it would be in `dist`. */
function atUsualPath(tree: StoredTree, { path, location }: Place): StoredTree {
  const files = new TreeFiles(tree);
  return {
    ...tree,
    read: (file) =>
      file.endsWith('.yaml') ? Buffer.from(location.moved(file, files.text(file), path, 'dist')) : tree.read(file),
  };
}
