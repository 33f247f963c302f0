import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics';
import { valuesByKey } from '../../base/sorting';
import { didYouMean } from '../../base/suggest';
import { toYaml } from '../../base/yaml/writer';
import {
  type ChartPin,
  downloadsFolderOf,
  keyOfDownload,
  keyOfRange,
  type LockSurvey,
  type WantedChart,
} from '../../kernel/lock';
import { repositorySource } from '../chart-source';
import type { ChartStore } from '../chart-store';
import { type RendererOptions, withRenderer } from '../renderer';
import { resolveDownload, saveDownloads } from './downloads';

const HEADER = '# Written by `flotilla lock`. Commit it.\n';

export interface LockOptions extends Partial<RendererOptions> {
  /** The charts to resolve again from their ranges; `true` for all. */
  readonly update?: true | readonly string[];
  /** Whether the survey covers all that shares the lock, so that a pin which it did not ask for can go. */
  readonly isWhole: boolean;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Locked {
  /** A line for each pin that came, moved or went. */
  readonly changes: readonly string[];
  /** With an error, the file is as it was. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Pins what the lock lacks, checks what it has against the charts, and writes it. */
export async function writeLock(
  { file, content, charts, downloads }: LockSurvey,
  options: LockOptions,
): Promise<Locked> {
  const { update = [], isWhole, onProgress } = options;
  const before = new Map(content.charts.map((pin) => [keyOfRange(pin), pin]));
  const after = new Map(isWhole ? [] : before);
  const names = [...charts.map(({ name }) => name), ...downloads.map(({ url }) => url)];
  const diagnostics = (update === true ? [] : update)
    .filter((name) => !names.includes(name))
    .map((name): Diagnostic => {
      return { severity: 'error', message: `no chart ${name} has a range to update`, fix: didYouMean(name, names) };
    });
  let done = 0;
  onProgress?.(done, charts.length);
  const found = await withRenderer(options, ({ store }) =>
    Promise.all(
      charts.map((chart) => {
        const kept = update === true || update.includes(chart.name) ? undefined : before.get(keyOfRange(chart));
        return resolve(chart, kept, store).finally(() => onProgress?.(++done, charts.length));
      }),
    ),
  );
  for (const one of found) {
    if ('severity' in one) diagnostics.push(one);
    else after.set(keyOfRange(one), one);
  }
  const folder = downloadsFolderOf(file);
  const pinned = new Map(content.downloads?.map((pin) => [keyOfDownload(pin), pin]));
  const fetched = await withRenderer(options, ({ store, cache }) =>
    Promise.all(
      downloads.map((wanted) => {
        const kept = update === true || update.includes(wanted.url) ? undefined : pinned.get(keyOfDownload(wanted));
        return resolveDownload(wanted, kept, folder, { store, cache, offline: options.offline });
      }),
    ),
  );
  diagnostics.push(...fetched.filter((one) => 'severity' in one));
  if (diagnostics.length > 0) return { changes: [], diagnostics };
  const fresh = fetched.filter((one) => 'pin' in one);
  const pins = valuesByKey(
    new Map([...(isWhole ? [] : pinned), ...fresh.map(({ pin }) => [keyOfDownload(pin), pin] as const)]),
  );
  const gone = [...pinned.values()].filter((old) => !pins.some((pin) => pin.file === old.file));
  saveDownloads(folder, fresh, gone);
  if (after.size + pins.length > 0 || existsSync(file))
    writeFileSync(
      file,
      HEADER + toYaml({ ...content, charts: valuesByKey(after), downloads: pins.length > 0 ? pins : undefined }),
    );
  const changes = valuesByKey(new Map([...before, ...after])).flatMap((pin) =>
    changeOf(pin, before.get(keyOfRange(pin)), after.has(keyOfRange(pin))),
  );
  const added = pins.filter((pin) => pinned.get(keyOfDownload(pin))?.digest !== pin.digest);
  const files = [
    ...added.map((pin) => `${pin.url}: ${join(folder, pin.file)}`),
    ...gone.map((pin) => `${join(folder, pin.file)}: no longer used`),
  ];
  return { changes: [...changes, ...files], diagnostics };
}

async function resolve(
  wanted: WantedChart,
  kept: ChartPin | undefined,
  store: ChartStore,
): Promise<ChartPin | Diagnostic> {
  const { repository, name, range, url, plainHttp } = wanted;
  const source = repositorySource(url, name, kept?.version ?? range, plainHttp);
  const chart = await store.get(source, kept?.digest);
  if ('reason' in chart) return { severity: 'error', message: chart.reason, fix: chart.fix };
  const { version } = chart;
  if (version === undefined) return { severity: 'error', message: `chart ${name} has no version in its Chart.yaml` };
  return { repository, name, range, version, digest: `sha256:${chart.digest}` };
}

function changeOf({ name, range, version, digest }: ChartPin, old: ChartPin | undefined, stays: boolean): string[] {
  const title = `${name} ${range}`;
  if (!stays) return [`${title}: no longer used`];
  if (!old) return [`${title}: ${version}`];
  if (old.version !== version) return [`${title}: ${old.version} -> ${version}`];
  return old.digest === digest ? [] : [`${title}: ${version}, with other content`];
}
