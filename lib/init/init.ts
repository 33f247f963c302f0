import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { ConfigError, type Diagnostic, Reporter } from '../base/diagnostics';
import { definedOf } from '../base/json';
import { placeInRepository } from '../base/repository';
import { displayPath } from '../base/user-files';
import type { FleetAppProps } from '../delivery/fleet-app-props';
import { deliverySettings } from '../delivery/tree-source';
import type { StringMap } from '../kernel/kubernetes';
import { checkAttributes, checkIgnored, checkSource } from './checks';
import type { NewVariable } from './converter';
import { fromFuryctl } from './from-furyctl';
import { ownPackage } from './own-package';
import { neededPackages, packagesOf } from './packages';
import { renovateConfig } from './renovate';
import { sourceOf } from './source-text';
import {
  CDK8S_YAML,
  GIT_ATTRIBUTES,
  IGNORED,
  JEST_CONFIG,
  mainProgram,
  SNAPSHOT_TEST,
  STARTER,
  TSCONFIG,
  workflow,
} from './templates';

const WORKFLOW = '.github/workflows/flotilla.yaml';
/** Files that a folder may have before it is a project of ours. They are left as they are. */
const MAY_EXIST = ['package.json', '.gitignore', '.gitattributes', 'renovate.json'];

export interface InitOptions extends Pick<FleetAppProps, 'delivery' | 'gitUrl' | 'ociUrl' | 'public'> {
  /** A furyctl.yaml. */
  readonly from?: string;
  readonly awsAccount?: string;
}

export interface NewProject {
  readonly written: readonly string[];
  /** The packages that a package.json which was there already lacks, as arguments of `npm install`. */
  readonly missing: readonly string[];
  readonly variables: readonly NewVariable[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Writes a GitOps repository into a folder. Throws a `ConfigError`, and writes nothing, if a file is in the way. */
export async function initProject(
  folder: string,
  { from, public: publicNames, awsAccount, ...app }: InitOptions = {},
): Promise<NewProject> {
  const appProps = appPropsOf(app, folder);
  const conversion = from === undefined ? undefined : await fromFuryctl(from, folder, { publicNames, awsAccount });
  const below = placeInRepository(folder) ?? '';
  const own = ownPackage();
  const packages = neededPackages(own, resolve(folder));
  const ignored = [...IGNORED, ...(from !== undefined && conversion?.spellsOutSecrets ? patternFor(from, folder) : [])];
  const files: StringMap = {
    'main.ts': mainProgram(appProps),
    'clusters.ts': conversion?.program ?? STARTER,
    'clusters.test.ts': SNAPSHOT_TEST,
    'cdk8s.yaml': CDK8S_YAML,
    'package.json': packageJson(packages),
    'tsconfig.json': TSCONFIG,
    'jest.config.json': JEST_CONFIG,
    '.gitignore': `${ignored.join('\n')}\n`,
    '.gitattributes': GIT_ATTRIBUTES,
    'renovate.json': renovateConfig(),
    [WORKFLOW]: workflow(below),
  };
  const there = Object.keys(files).filter((path) => isTaken(folder, path));
  refuse(there.filter((path) => !MAY_EXIST.includes(path)).map((path) => join(folder, path)));

  const diagnostics = [...(conversion?.diagnostics ?? [])];
  const report = new Reporter((diagnostic) => diagnostics.push(diagnostic));
  const has = there.includes('package.json') ? packagesOf(folder) : packages;
  const missing = Object.entries(packages).flatMap(([name, source]) => (name in has ? [] : `${name}@${source}`));
  if (there.includes('.gitignore')) checkIgnored(join(folder, '.gitignore'), ignored, report);
  if (there.includes('.gitattributes')) checkAttributes(join(folder, '.gitattributes'), report);
  if (there.includes('renovate.json')) {
    const fix = 'run flotilla init in an empty folder, and copy customManagers and packageRules from there';
    report.warn(`${displayPath(join(folder, 'renovate.json'))} is left as it is, so Renovate finds no chart`, fix);
  }
  checkSource(has[own.name] ?? packages[own.name], below, report);
  if (below) {
    const message = `this folder is ${below} in its repository, and GitHub runs only the workflows at the root`;
    report.warn(message, `move ${WORKFLOW} there, and renovate.json too`);
  }

  const written = Object.keys(files).filter((path) => !there.includes(path));
  makeFolder(dirname(join(folder, WORKFLOW)));
  for (const path of written) writeFileSync(join(folder, path), files[path] ?? '', { flag: 'wx' });
  return { written, missing, variables: conversion?.variables ?? [], diagnostics };
}

/** The argument of the program's `FleetApp`, as source text. What synth would refuse is refused here, unwritten. */
function appPropsOf({ delivery, gitUrl, ociUrl }: InitOptions, folder: string): string {
  const props = definedOf({ delivery, gitUrl, ociUrl });
  const errors: Diagnostic[] = [];
  deliverySettings(props, join(folder, 'dist'), new Reporter((diagnostic) => errors.push(diagnostic)));
  if (errors.length > 0) throw new ConfigError(errors);
  return Object.keys(props).length > 0 ? sourceOf(props, '', 'const app = new FleetApp('.length) : '';
}

function packageJson(devDependencies: StringMap): string {
  const scripts = { synth: 'flotilla synth', test: 'jest' };
  return `${JSON.stringify({ private: true, scripts, devDependencies }, undefined, 2)}\n`;
}

/** The line of a folder's .gitignore that matches a file and no other; none for a file elsewhere. */
function patternFor(file: string, folder: string): string[] {
  const steps = relative(folder, file).split(sep);
  return steps[0] === '..' ? [] : [`/${steps.join('/').replace(/[\\*?[ ]/g, '\\$&')}`];
}

/** A link that leads nowhere counts too. */
function isTaken(folder: string, path: string): boolean {
  try {
    return lstatSync(join(folder, path), { throwIfNoEntry: false }) !== undefined;
  } catch {
    // Making its folder fails for the same cause, before anything is written.
    return false;
  }
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOTDIR' || code === 'EEXIST' ? 'a file is in the way' : code;
    const message = `cannot make the folder ${displayPath(path)}: ${cause}`;
    throw new ConfigError([{ severity: 'error', message, fix: 'name another folder' }]);
  }
}

function refuse(paths: readonly string[]): void {
  if (paths.length === 0) return;
  const message = `init overwrites no file, and found ${paths.map(displayPath).join(', ')}`;
  throw new ConfigError([{ severity: 'error', message, fix: 'name another folder, or move them away' }]);
}
