import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { create } from 'tar';
import type { Diagnostic } from '../../base/diagnostics';
import { toYaml } from '../../base/yaml/writer';
import { checksumOf } from '../../kernel/downloads';
import type { DownloadPin, WantedDownload } from '../../kernel/lock';
import { LocalChart } from '../chart-files';
import { archiveSource } from '../chart-source';
import type { ChartStore } from '../chart-store';
import type { ContentCache } from '../content-cache';
import { orRefusal, ProgramError, run } from '../programs';

export interface Downloaded {
  readonly pin: DownloadPin;
  readonly content: Buffer;
}

interface Means {
  readonly store: ChartStore;
  readonly cache: ContentCache;
  readonly offline?: boolean;
}

/** A download from its folder if that has what is pinned, or else from its address, where it must still be the same. */
export async function resolveDownload(
  wanted: WantedDownload,
  kept: DownloadPin | undefined,
  folder: string,
  means: Means,
): Promise<Downloaded | Diagnostic> {
  const held = kept && existsSync(join(folder, kept.file)) ? readFileSync(join(folder, kept.file)) : undefined;
  if (kept && held && checksumOf(held) === kept.digest) return { pin: kept, content: held };
  const content = await (wanted.kind === 'resource' ? fetchResource(wanted.url, means) : fetchChart(wanted, means));
  if (!Buffer.isBuffer(content)) return content;
  const digest = checksumOf(content);
  if (kept && kept.digest !== digest) {
    const fix = `find out who changed it; to accept it, run flotilla lock --update ${wanted.url}`;
    return { severity: 'error', message: `${wanted.url} is no longer what flotilla.lock pins`, fix };
  }
  // The name must not end in .yaml, or a Rancher Fleet that scans the repository would deploy the file.
  const name = basename(wanted.path ?? wanted.url.replace(/\?.*/, ''))
    .replace(/[^\w.-]/g, '')
    .replace(/^\W*/, '');
  return { pin: { ...wanted, file: `${name.slice(0, 80) || wanted.kind}.${digest.slice(-12)}`, digest }, content };
}

/** Writes the files of the downloads, and removes those of the pins that have gone. */
export function saveDownloads(folder: string, fresh: readonly Downloaded[], gone: readonly DownloadPin[]): void {
  for (const { file } of gone) rmSync(join(folder, file), { force: true });
  if (fresh.length === 0) return;
  mkdirSync(folder, { recursive: true });
  // Git must neither ignore a file nor change its line ends.
  writeFileSync(join(folder, '.gitignore'), '!*\n');
  writeFileSync(join(folder, '.gitattributes'), '* -text\n');
  for (const { pin, content } of fresh) writeFileSync(join(folder, pin.file), content);
}

/** kustomize fetches it, so a file and a base in git are both read as Fleet would read them. */
async function fetchResource(url: string, { cache, offline }: Means): Promise<Buffer | Diagnostic> {
  if (offline)
    return { severity: 'error', message: `${url} is not at hand`, fix: 'run flotilla lock without --offline' };
  const text = await cache.scratch((folder) => {
    writeFileSync(join(folder, 'kustomization.yaml'), toYaml({ resources: [url], sortOptions: { order: 'fifo' } }));
    return orRefusal(run('kustomize', ['build', folder], { env: { GIT_TERMINAL_PROMPT: '0' } }));
  });
  return text instanceof ProgramError
    ? { severity: 'error', message: `${url} could not be fetched: ${text.message}` }
    : Buffer.from(text);
}

async function fetchChart(
  { kind, url, path = '.' }: WantedDownload,
  { store, cache }: Means,
): Promise<Buffer | Diagnostic> {
  const name = basename(path === '.' ? url : path, '.git');
  const chart = await store.get(
    kind === 'git' ? { type: 'git', url, path, name, version: 'HEAD' } : archiveSource(url),
  );
  if (!(chart instanceof LocalChart)) return { severity: 'error', message: chart.reason, fix: chart.fix };
  if (!chart.files.has('Chart.yaml')) return { severity: 'error', message: `${url} holds no chart` };
  if (statSync(chart.path).isFile()) return readFileSync(chart.path);
  return cache.scratch((cwd) => {
    const paths = [...chart.files].map(([file, content]) => {
      mkdirSync(dirname(join(cwd, 'chart', file)), { recursive: true });
      writeFileSync(join(cwd, 'chart', file), content, { mode: 0o644 });
      return `chart/${file}`;
    });
    return create({ cwd, gzip: true, portable: true, noMtime: true }, paths).concat();
  });
}
