import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

/** A folder and every folder above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const here = resolve(folder);
  return here === dirname(here) ? [here] : [here, ...foldersUpFrom(dirname(here))];
}

/** The folders up to its project's root. Outside any project only the folder itself, since what lies above is someone else's. */
export function upToProjectRoot(folder: string): string[] {
  const folders = foldersUpFrom(folder);
  const root = folders.findIndex((one) => ['cdk8s.yaml', '.git'].some((mark) => existsSync(join(one, mark))));
  return folders.slice(0, Math.max(root, 0) + 1);
}

/** The root of the git checkout that holds a path, which need not exist. */
export function repositoryRoot(path: string): string | undefined {
  return foldersUpFrom(path).find((folder) => existsSync(join(folder, '.git')));
}

/** A path from the root of its git checkout, with forward slashes. It is empty for the root, and absent outside any checkout. */
export function placeInRepository(path: string): string | undefined {
  const real = withoutLinks(resolve(path));
  const root = repositoryRoot(real);
  return root === undefined ? undefined : relative(root, real).replaceAll(sep, '/');
}

function withoutLinks(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(withoutLinks(dirname(path)), basename(path));
}
