import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import {
  CopyFilter,
  displayPath,
  type Reporter,
  readBytes,
  readYamlFile,
  reportLeftOut,
  type YamlDocument,
} from '../addon';
import { type IgnoreRule, readIgnoreRules } from './fleet-ignore';
import type { BundleConfig } from './props';

export const FLEET_FILES: readonly string[] = ['fleet.yaml', 'fleet.yml'];

/** How Fleet, Helm and kubectl read YAML. */
export const AS_GO = { yaml11Booleans: true, duplicateKeys: 'warning' } as const;

export function isWithin(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below !== '..' && !below.startsWith(`..${sep}`) && !isAbsolute(below);
}

/** With links followed, as far as the path exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** A bundle's files: the one way in which it reaches the disk, and never outside the tree that the user named. */
export class BundleFolder {
  /** Sorted, relative, with forward slashes. */
  readonly files = new Set<string>();
  /** The files and folders that git ignores. They are read only where the input names them. */
  private readonly ignored: string[] = [];

  private constructor(
    readonly path: string,
    private readonly root: string,
    private readonly excluded: ReadonlySet<string>,
  ) {}

  static open({ path, root, exclude = [] }: BundleConfig, report: Reporter): BundleFolder | undefined {
    const [here, folder] = [realPath('.'), realPath(path ?? '.')];
    const tree = root === undefined ? (isWithin(here, folder) ? here : folder) : realPath(root);
    const opened = new BundleFolder(folder, tree, new Set(exclude.map((one) => realPath(resolve(folder, one)))));
    return path === undefined ? opened : opened.below('.', report.at('path'));
  }

  /** Another folder of the tree, such as a chart's. */
  below(name: string, report: Reporter): BundleFolder | undefined {
    const path = this.locate(name, report);
    if (path === undefined) return undefined;
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      report.error(`${displayPath(path)} ${existsSync(path) ? 'is not a folder' : 'does not exist'}`);
      return undefined;
    }
    const folder = new BundleFolder(path, this.root, this.excluded);
    folder.list('', [], [path], CopyFilter.of(path), report);
    reportLeftOut(path, folder.ignored, 'git ignores', report);
    return folder;
  }

  /** Where a path from this folder leads, or `undefined` after reporting that it leaves the tree. */
  locate(name: string, report: Reporter): string | undefined {
    const path = realPath(resolve(this.path, name));
    if (isWithin(this.root, path)) return path;
    const fix = 'move it in, or name a folder that holds both (in TypeScript, as root)';
    report.error(`${displayPath(resolve(this.path, name))} leads outside ${displayPath(this.root)}`, fix);
    return undefined;
  }

  /** Whether a file that the input names by its path belongs to the bundle. */
  offers(name: string): boolean {
    if (this.files.has(name)) return true;
    const isIgnored = this.ignored.some((one) => name === one || name.startsWith(`${one}/`));
    return isIgnored && (statSync(join(this.path, name), { throwIfNoEntry: false })?.isFile() ?? false);
  }

  has(name: string): boolean {
    return existsSync(resolve(this.path, name));
  }

  bytes(name: string, report: Reporter): Buffer | undefined {
    const path = this.locate(name, report);
    return path === undefined ? undefined : readBytes(path, report);
  }

  documents(name: string, report: Reporter): YamlDocument[] | undefined {
    const path = this.locate(name, report);
    return path === undefined ? undefined : readYamlFile(path, report, AS_GO);
  }

  /** Reports at one of the files. */
  reporterOf(name: string, report: Reporter): Reporter {
    const source = displayPath(join(this.path, name));
    return report.into((diagnostic) => report.forward({ ...diagnostic, source, field: undefined }));
  }

  private list(
    prefix: string,
    inherited: readonly IgnoreRule[],
    above: readonly string[],
    filter: CopyFilter,
    report: Reporter,
  ): void {
    const names = readdirSync(join(this.path, prefix)).sort();
    const ignoreFile = names.includes('.fleetignore') && this.locate(`${prefix}.fleetignore`, report);
    const rules = [...inherited, ...(ignoreFile ? readIgnoreRules(ignoreFile, report) : [])];
    for (const name of names.filter((one) => !one.startsWith('.') && one !== 'node_modules')) {
      const path = realPath(join(this.path, prefix, name));
      const stats = existsSync(path) ? statSync(path) : undefined;
      const isFolder = stats?.isDirectory() ?? false;
      if (this.excluded.has(path) || rules.some((ignores) => ignores(name, isFolder))) continue;
      if (filter.excludes(name, isFolder)) {
        this.ignored.push(prefix + name);
      } else if (!stats || !isWithin(this.path, path) || above.includes(path)) {
        const where = !stats ? 'to nothing' : above.includes(path) ? 'to a folder above it' : 'out of the bundle';
        this.reporterOf(prefix + name, report).error(
          `is a link ${where}`,
          'copy the file in, or list it in .fleetignore',
        );
      } else if (isFolder) {
        this.list(`${prefix}${name}/`, rules, [...above, path], filter.below(name), report);
      } else if (stats.isFile()) {
        this.files.add(prefix + name);
      }
    }
  }
}
