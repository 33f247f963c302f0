import { CORE_SCHEMA, loadAll } from 'js-yaml';
import type { Reporter } from '../../base/diagnostics';
import { stringAt } from '../../base/json';
import { placeInRepository } from '../../base/repository';
import { refuseHalfWritten } from '../half-written';
import { treeInGit } from './git-tree';
import { type StoredTree, treeOnDisk } from './stored-tree';

const GIT_REPOS = 'objects/gitrepos.yaml';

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
  const [from, to] = [gitPathOf(before), gitPathOf(after)];
  if (from === undefined || to === undefined || from === to) return [before, after];
  // Two folders that were written side by side for a comparison each lead to themselves.
  const isScratch = base === undefined && (from === placeInRepository(first) || to === placeInRepository(last));
  if (!isScratch) {
    report.warn(
      `the tree's path in the repository changes from ${from || '.'} to ${to || '.'}, and the clusters still read the old one`,
      `after the push, apply each cluster's bootstrap/root.yaml again or, for Rancher Fleet, ${GIT_REPOS}`,
    );
  }
  return [withUsualPath(before, from), withUsualPath(after, to)];
}

/** The path that the engine is told to read, from the repository's root. */
function gitPathOf(tree: StoredTree): string | undefined {
  const firstIn = (path: string): unknown => loadAll(tree.read(path), { schema: CORE_SCHEMA })[0];
  if (tree.list('objects/').includes('gitrepos.yaml')) {
    return stringAt(firstIn(GIT_REPOS), 'spec', 'paths', 0)?.replace(/\/?bundles$/, '');
  }
  const cluster = tree
    .list('')
    .find((name) => name.endsWith('/') && tree.list(`${name}bootstrap/`).includes('root.yaml'));
  const path = cluster && stringAt(firstIn(`${cluster}bootstrap/root.yaml`), 'spec', 'path');
  return path?.split('/').slice(1, -2).join('/');
}

/** The tree as it would be in `dist`. */
function withUsualPath(tree: StoredTree, gitPath: string): StoredTree {
  const prefix = gitPath ? `${gitPath}/` : '';
  return {
    ...tree,
    read(path) {
      const text = tree.read(path);
      if (path === GIT_REPOS) return text.replace(/(paths:\s+- ).*/g, '$1dist/bundles');
      const [cluster, folder] = path.split('/');
      if (folder === 'charts') return text;
      return ['flux', 'units/', 'charts/'].reduce(
        (result, below) => result.replaceAll(`./${prefix}${cluster}/${below}`, `./dist/${cluster}/${below}`),
        text,
      );
    },
  };
}
