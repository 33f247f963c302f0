import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Reporter } from '../../base/diagnostics';
import { GitIgnores } from '../../base/git-ignore';
import { compare } from '../../base/sorting';
import { globMatcher } from '../../bundles/fleet-ignore';
import { FLEET_FILES, isWithin, realPath } from '../../bundles/folder';

/** A folder that the user named: a checkout, to whose top a GitRepo's paths are relative. */
export interface Tree {
  readonly root: string;
  /** The real paths of our own inputs and output, which are not part of any bundle. */
  readonly skipped: Set<string>;
}

/** Paths are from the top of the tree, with forward slashes. */
export interface Found {
  /** The fleet.yaml files. */
  readonly bundles: readonly string[];
  /** The YAML files that lie in no bundle. */
  readonly loose: readonly string[];
}

/** Walks a folder of a tree as Fleet does, which follows no link on the way. */
export function discover(tree: Tree, start: string): Found {
  const found = { bundles: [] as string[], loose: [] as string[] };
  const walk = (folder: string, real: string, claimed: boolean, git: GitIgnores): void => {
    const entries = readdirSync(real, { withFileTypes: true })
      .filter(({ name }) => name !== '.git' && name !== 'node_modules' && !tree.skipped.has(join(real, name)))
      // Fleet has a clone, in which there is nothing that git ignores.
      .filter((entry) => !git.excludes(entry.name, entry.isDirectory()))
      .sort((a, b) => compare(a.name, b.name));
    const file = FLEET_FILES.find((name) => entries.some((entry) => entry.name === name && !entry.isDirectory()));
    if (file) found.bundles.push(posix.join(folder, file));
    for (const entry of entries) {
      const isTaken = claimed || file !== undefined || entry.name.startsWith('.');
      if (entry.isDirectory())
        walk(posix.join(folder, entry.name), join(real, entry.name), isTaken, git.below(entry.name));
      else if (!isTaken && entry.isFile() && /\.ya?ml$/.test(entry.name))
        found.loose.push(posix.join(folder, entry.name));
    }
  };
  const top = realPath(join(tree.root, start));
  walk(start, top, false, GitIgnores.inNamed(top));
  return found;
}

/** The folders of a tree that a GitRepo's path stands for. It may be a glob. */
export function expand(tree: Tree, pattern: string, report: Reporter): string[] {
  const isFolderInside = (path: string): boolean => {
    const real = realPath(join(tree.root, path));
    if (isWithin(realPath(tree.root), real))
      return existsSync(real) && statSync(real).isDirectory() && !tree.skipped.has(real);
    report.error(`${path} leads outside the folder that was named`, 'name the top of the checkout');
    return false;
  };
  const matches = (folder: string, step: string): string[] => {
    if (!/[*?[]/.test(step)) return [step];
    const isMatch = globMatcher(step);
    if (!isMatch) report.error(`${step} is not a glob`);
    return readdirSync(join(tree.root, folder))
      .filter((name) => name !== '.git' && isMatch?.(name))
      .sort();
  };
  return posix
    .join('.', pattern)
    .split('/')
    .reduce(
      (folders, step) =>
        folders
          .flatMap((folder) => matches(folder, step).map((name) => posix.join(folder, name)))
          .filter(isFolderInside),
      ['.'],
    );
}
