import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Reporter, SILENT } from '../../base/diagnostics';
import { GitIgnores } from '../../base/git-ignore';
import { listAt, stringAt } from '../../base/json';
import { displayPath } from '../../base/user-files';
import { readYamlFile } from '../../base/yaml/reader';

const NAMED = 10;

/** Leaves out of a copied folder what git ignores. Most repositories ignore their charts' dependencies, which stay in. */
export class CopyFilter {
  private constructor(
    private readonly folder: string,
    private readonly git: GitIgnores,
    /** In a chart's `charts/`: the names that the chart declares. */
    private readonly dependencies: readonly string[] = [],
  ) {}

  /** For a folder that the input names. */
  static of(folder: string): CopyFilter {
    return new CopyFilter(folder, GitIgnores.inNamed(folder));
  }

  below(name: string): CopyFilter {
    const folder = join(this.folder, name);
    if (isDependency(name, this.dependencies)) return CopyFilter.of(folder);
    return new CopyFilter(folder, this.git.below(name), name === 'charts' ? declaredDependencies(this.folder) : []);
  }

  /** Whether a file or folder in this folder is read whatever an ignore file says. */
  needs(name: string): boolean {
    return name === 'charts' ? declaredDependencies(this.folder).length > 0 : isDependency(name, this.dependencies);
  }

  excludes(name: string, isFolder: boolean): boolean {
    return !this.needs(name) && this.git.excludes(name, isFolder);
  }
}

/** An advisory, since another checkout may not have these files at all. */
export function reportLeftOut(folder: string, paths: readonly string[], cause: string, report: Reporter): void {
  if (paths.length === 0) return;
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : '';
  report.advise(`${displayPath(folder)} is read without ${paths.slice(0, NAMED).join(', ')}${more}, which ${cause}`);
}

function declaredDependencies(chart: string): string[] {
  return ['Chart.yaml', 'requirements.yaml']
    .map((name) => join(chart, name))
    .flatMap((file) => (existsSync(file) && readYamlFile(file, SILENT, { duplicateKeys: 'allowed' })) || [])
    .flatMap(({ value }) => listAt(value, 'dependencies').flatMap((one) => stringAt(one, 'name') ?? []));
}

function isDependency(entry: string, names: readonly string[]): boolean {
  return names.some(
    (name) => entry === name || (entry.startsWith(name) && /^(-v?\d.*)?\.tgz$/.test(entry.slice(name.length))),
  );
}
