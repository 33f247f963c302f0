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
} from '../../addon';

/** A chart's folder or archive, or `undefined` after reporting why not. */
export function readLocalChart(scope: Construct, given: string, report: Reporter): LocalChart | undefined {
  const path = resolve(given);
  const charts = oncePerApp(scope, ['flotilla/local-charts'], () => new Map<string, LocalChart>());
  if (charts.has(path)) return charts.get(path);
  const archive = /\.(tgz|tar\.gz)$/.test(path) ? basename(path) : undefined;
  if (!archive && !existsSync(join(path, 'Chart.yaml'))) {
    report.error(`${displayPath(path)} ${existsSync(path) ? 'holds no Chart.yaml' : 'does not exist'}`);
    return undefined;
  }
  const files = new Map<string, Uint8Array>();
  const complete = passes(report, (reading) => {
    for (const name of archive ? [archive] : filesOf(path, reading)) {
      const content = readBytes(archive ? path : join(path, name), reading);
      if (content) files.set(name, content);
    }
  });
  if (complete) charts.set(path, { name: labelOf(basename(path).replace(/\.(tgz|tar\.gz)$/, '')), files, archive });
  return charts.get(path);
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
        // A .gitignore would keep the chart's own dependencies out of the commit.
        if (name === '.git' || name === '.gitignore') return [];
        if (ignores(path, isFolder) && !filter.needs(name)) byHelm.push(path);
        else if (filter.excludes(name, isFolder)) byGit.push(path);
        // Flux would apply the rules again, to the dependencies too.
        else if (path !== '.helmignore') return isFolder ? below(path, filter.below(name)) : [path];
        return [];
      });
  const files = below('', CopyFilter.of(root));
  reportLeftOut(root, byHelm, 'its .helmignore lists', report);
  reportLeftOut(root, byGit, 'git ignores', report);
  return files;
}
