import { cpSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withoutStampLine } from '../engines/chart-stamp';
import { missingDependencies } from '../kernel/helm/dependencies';
import { LocalChart } from './chart-files';
import { repositorySource } from './chart-source';
import type { ChartStore, NoChart } from './chart-store';
import type { ContentCache } from './content-cache';

/** A chart of the tree as the engine installs it: with the dependencies that it lacks, and without our stamp. */
export async function treeChart(path: string, store: ChartStore, cache: ContentCache): Promise<LocalChart | NoChart> {
  const chart = new LocalChart(path);
  // An engine fetches nothing for a packed chart.
  if (!statSync(path).isDirectory()) return chart;
  const dependencies = new Map<string, LocalChart>();
  for (const { name, repository, version } of missingDependencies(chart.files)) {
    if (!/^(https?|oci):\/\//.test(repository) || !/^\w[\w.-]*$/.test(name)) continue;
    const found = await store.get(repositorySource(repository, name, version, false));
    if (!(found instanceof LocalChart)) return { ...found, reason: `its dependency ${found.reason}` };
    dependencies.set(`${name}-${found.version}`, found);
  }
  const key = ['tree chart', chart.digest, [...dependencies.values()].map(({ digest }) => digest)];
  const folder = await cache.folder(key, async (copy) => {
    cpSync(path, copy, { recursive: true });
    const values = chart.files.get('values.yaml');
    if (values) writeFileSync(join(copy, 'values.yaml'), withoutStampLine(values.toString()));
    for (const [index, { files }] of [...dependencies.values()].entries()) {
      for (const [file, content] of files) {
        const target = join(copy, 'charts', `fetched-${index}`, file);
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(target, content);
      }
    }
  });
  return new LocalChart(folder);
}
