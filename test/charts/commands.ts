// What scripts/charts.mjs runs.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositorySource } from '../../lib/review/chart-source';
import { findInFolder } from '../../lib/review/chart-store';
import { withRenderer } from '../../lib/review/renderer';
import { pinnedCharts } from './clusters';
import { RECORDS, ROOT, recordCharts } from './records';

export async function record(charts: string): Promise<string[]> {
  const files = await recordCharts({ charts, cache: join(ROOT, 'node_modules/.cache/flotilla-renders') });
  rmSync(join(ROOT, RECORDS), { recursive: true, force: true });
  mkdirSync(join(ROOT, RECORDS));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(ROOT, path), text);
  return [];
}

/** Pulls the charts that a folder lacks, and gives why some could not be had. */
export async function fetch(folder: string, mirror?: string, wanted = pinnedCharts()): Promise<string[]> {
  mkdirSync(folder, { recursive: true });
  const lacking = wanted.filter((chart) => !findInFolder(folder, chart));
  const problems = await withRenderer({}, ({ store }) =>
    Promise.all(
      lacking.map(async ({ repository, name, version }) => {
        const chart = await store.get(repositorySource(mirror ?? repository, name, version, false));
        if ('reason' in chart) return [chart.reason];
        copyFileSync(chart.path, join(folder, `${name}-${version}.tgz`));
        console.log(`Fetched ${name} ${version}`);
        return [];
      }),
    ),
  );
  return problems.flat();
}
