import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ConfigError, type Reporter, SILENT } from '../../base/diagnostics';
import { changedFiles, Git, mergeBase } from '../../base/git';
import type { StoredTree } from '../../engines/tree-files';
import { FILE_LIST } from '../../kernel/tree-files';

/**
 * The tree that a folder held where this branch left `ref`, also if the folder had another name then.
 * It is empty, with a warning, if there was none.
 */
export function treeInGit(ref: string, folder: string, report: Reporter): StoredTree {
  const git = new Git(folder, ref);
  const commit = mergeBase(git, ref, report);
  const blobs = git.blobsOf(commit);
  const here = git.text('rev-parse', '--show-prefix');
  const root = oldRoot(here, rootsAmong(blobs.keys()), git.text('rev-parse', '--show-toplevel'), ref, report);
  const own = new Map(
    [...blobs].flatMap(([path, id]) =>
      root !== undefined && path.startsWith(root) ? [[path.slice(root.length), id] as const] : [],
    ),
  );
  const folders = new Map<string, Set<string>>();
  for (const path of own.keys()) {
    let parent = '';
    for (const name of path.split(/(?<=\/)/)) {
      folders.set(parent, (folders.get(parent) ?? new Set<string>()).add(name));
      parent += name;
    }
  }
  // In a large fleet most folders are as they were, and those are read from disk.
  const changed = root === here ? new Set(changedFiles(folder, ref, SILENT).map(topOf)) : undefined;
  const isUnchanged = (path: string): boolean => changed?.has(topOf(path)) === false;
  const content = git.contentsOf([...new Set([...own].flatMap(([path, id]) => (isUnchanged(path) ? [] : id)))]);
  return {
    label: `${ref}:${shown(root ?? here)}`,
    list: (path) => [...(folders.get(path) ?? [])],
    isUnchanged,
    read(path) {
      if (isUnchanged(path)) return readFileSync(join(folder, path));
      const bytes = content.get(own.get(path) ?? '');
      if (!bytes) throw Object.assign(new Error(`${path} is not in the commit`), { code: 'ENOENT' });
      return bytes;
    },
  };
}

/** The folders that hold a tree, each with a trailing slash or empty for the repository's root. */
function rootsAmong(paths: Iterable<string>): string[] {
  const lists = [...paths].filter((path) => path.endsWith(`/${FILE_LIST}`));
  return [...new Set(lists.map((path) => path.replace(/[^/]+\/[^/]+$/, '')))];
}

/** The same folder or else, as after a rename, the one tree that is no longer in its place. */
function oldRoot(
  here: string,
  roots: readonly string[],
  checkout: string,
  ref: string,
  report: Reporter,
): string | undefined {
  if (roots.includes(here)) return here;
  const moved = roots.filter((root) => !holdsTree(join(checkout, root)));
  const missing = `${ref} has no tree in ${shown(here)}`;
  const byHand = 'check the old tree out, and run flotilla diff <old> <new>';
  if (moved.length > 1) {
    const message = `${missing}, which may have been any of ${moved.map(shown).join(', ')}`;
    throw new ConfigError([{ severity: 'error', message, fix: byHand }]);
  }
  if (moved[0] === undefined) {
    const fix = roots.length > 0 ? `if this tree replaces ${roots.map(shown).join(' or ')}, ${byHand}` : undefined;
    report.warn(`${missing}, so it is compared with nothing and the gate sees no removal`, fix);
  } else {
    report.advise(`${missing}, so it is compared with ${shown(moved[0])}, which has gone since`);
  }
  return moved[0];
}

function topOf(path: string): string {
  return path.split('/', 1)[0] ?? '';
}

function holdsTree(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => existsSync(join(folder, name, FILE_LIST)));
}

function shown(root: string): string {
  return posix.join(root, '.').replace(/\/$/, '');
}
