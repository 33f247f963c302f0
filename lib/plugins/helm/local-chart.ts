import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Construct } from 'constructs';
import {
  CopyFilter,
  displayPath,
  helmIgnores,
  type LocalChart,
  labelOf,
  oncePerApp,
  passes,
  type Reporter,
  readBytes,
  readText,
  reportLeftOut,
  withLocalDependencies,
} from '../../addon';

/** A chart's folder or archive, or `undefined` after reporting why not. */
export function readLocalChart(scope: Construct, given: string, report: Reporter): LocalChart | undefined {
  const path = resolve(given);
  const charts = oncePerApp(scope, ['flotilla/local-charts'], () => new Map<string, LocalChart>());
  if (charts.has(path)) return charts.get(path);
  const archive = /\.(tgz|tar\.gz)$/.test(path) ? basename(path) : undefined;
  let files: LocalChart['files'] | undefined;
  const complete = passes(report, (reading) => {
    const content = archive && readBytes(path, reading);
    if (content) files = new Map([[archive, content]]);
    if (!archive) files = withLocalDependencies(path, (folder) => readFolder(resolve(folder), reading), reading);
  });
  if (complete && files)
    charts.set(path, { name: labelOf(basename(path).replace(/\.(tgz|tar\.gz)$/, '')), files, archive });
  return charts.get(path);
}

function readFolder(path: string, report: Reporter): LocalChart['files'] | undefined {
  if (existsSync(join(path, 'Chart.yaml'))) {
    return new Map(filesOf(path, report).map((name) => [name, readBytes(join(path, name), report) ?? '']));
  }
  report.error(`${displayPath(path)} ${existsSync(path) ? 'holds no Chart.yaml' : 'does not exist'}`);
  return undefined;
}

/** What `.helmignore` lists or git ignores stays out: it is where people keep secrets. */
function filesOf(root: string, report: Reporter): string[] {
  const rules = join(root, '.helmignore');
  const ignores = helmIgnores((existsSync(rules) && readText(rules, report)) || '');
  const [byHelm, byGit]: [string[], string[]] = [[], []];
  const below = (folder: string, filter: CopyFilter): string[] =>
    readdirSync(join(root, folder))
      .sort()
      .flatMap((name) => {
        const path = folder ? `${folder}/${name}` : name;
        const isFolder = statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() ?? false;
        if (['.git', '.gitignore', '.helmignore'].includes(name)) return [];
        if (ignores(path, isFolder) && !filter.needs(name)) byHelm.push(path);
        else if (filter.excludes(name, isFolder)) byGit.push(path);
        else return isFolder ? below(path, filter.below(name)) : [path];
        return [];
      });
  const files = below('', CopyFilter.of(root));
  reportLeftOut(root, byHelm, 'its .helmignore lists', report);
  reportLeftOut(root, byGit, 'git ignores', report);
  return files;
}
