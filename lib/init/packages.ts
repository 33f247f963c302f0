import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { mapAt, stringAt } from '../base/json';
import type { StringMap } from '../kernel/kubernetes';
import type { OwnPackage } from './own-package';

const TOOLS = ['@swc/core', '@swc/jest', '@types/jest', '@types/node', 'cdk8s', 'constructs', 'jest', 'typescript'];

/** What a project in a folder needs, in the versions that this package is tested with. */
export function neededPackages(own: OwnPackage, project: string): StringMap {
  const tools = TOOLS.map((name) => [name, own.devDependencies[name]]);
  return Object.fromEntries([...tools, [own.name, sourceOf(own, project)]].sort());
}

/** The packages that a package.json asks for. */
export function packagesOf(folder: string): StringMap {
  const path = join(folder, 'package.json');
  const manifest: unknown = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8').trim()) : {};
  return { ...mapAt(manifest, 'dependencies'), ...mapAt(manifest, 'devDependencies') } as StringMap;
}

/** The project gets the package from where this copy came from: a registry, a tarball, a git URL or a clone. */
function sourceOf({ folder, name, version }: OwnPackage, project: string): string {
  const fromProject = (path: string): string => `file:${relative(project, path).replaceAll(sep, '/')}`;
  if (basename(dirname(folder)) !== 'node_modules') return fromProject(folder);
  const installer = dirname(dirname(folder));
  const asked = stringAt(packagesOf(installer), name) ?? `^${version}`;
  return asked.startsWith('file:') ? fromProject(resolve(installer, asked.slice('file:'.length))) : asked;
}
