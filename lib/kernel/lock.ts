import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { upToProjectRoot } from '../base/repository';
import { displayPath } from '../base/user-files';
import { readYamlFile } from '../base/yaml/reader';
import { validateProps } from './validation';

export const LOCK_FILE = 'flotilla.lock';

/** A chart whose version is left open. */
export type ChartRange = {
  /** Where it is published. A mirror does not change that. */
  readonly repository: string;
  readonly name: string;
  /** As the release gives it; `*` for one with no version. */
  readonly range: string;
};

export type ChartPin = ChartRange & {
  /** @minLength 1 */
  readonly version: string;
  /**
   * Of the chart's files, so that it is the same packed or unpacked.
   * @pattern ^sha256:[0-9a-f]{64}$
   */
  readonly digest: string;
};

/** Something that the input names by its address, and that the engine cannot fetch. */
export type WantedDownload = {
  /** A packed chart, a chart on a git repository's default branch, or a kustomize resource. */
  readonly kind: 'archive' | 'git' | 'resource';
  readonly url: string;
  /** For a chart in git, its folder. */
  readonly path?: string;
};

export type DownloadPin = WantedDownload & {
  /**
   * Its file in `flotilla.downloads`.
   * @pattern ^\w[\w.-]*$
   */
  readonly file: string;
  /**
   * Of that file.
   * @pattern ^sha256:[0-9a-f]{64}$
   */
  readonly digest: string;
};

/**
 * What `flotilla.lock` holds.
 * @validated
 */
export interface LockContent {
  readonly formatVersion: 1;
  readonly charts: readonly ChartPin[];
  readonly downloads?: readonly DownloadPin[];
}

export interface WantedChart extends ChartRange {
  /** The repository that clusters pull from, which may be a mirror. */
  readonly url: string;
  readonly plainHttp: boolean;
}

/** What a run has asked of its lock, for `flotilla lock` to resolve. */
export interface LockSurvey {
  readonly file: string;
  readonly content: LockContent;
  readonly charts: readonly WantedChart[];
  readonly downloads: readonly WantedDownload[];
}

export function keyOfRange({ repository, name, range }: ChartRange): string {
  return JSON.stringify([name, repository, range]);
}

export function keyOfDownload({ kind, url, path }: WantedDownload): string {
  return JSON.stringify([url, path, kind]);
}

/** The folder beside a lock that holds its downloads. */
export function downloadsFolderOf(lockFile: string): string {
  return join(dirname(lockFile), 'flotilla.downloads');
}

/** A project's `flotilla.lock`. It remembers what it was asked for, whether it had it or not. */
export class Lock {
  /** Whether this run only finds out what is wanted, so that a download which is not there yet is no error. */
  isSurvey = false;
  readonly file: string;
  private readonly content: LockContent;
  private readonly pins: ReadonlyMap<string, ChartPin>;
  private readonly wanted = new Map<string, WantedChart>();
  private readonly wantedDownloads = new Map<string, WantedDownload>();

  /** Takes the nearest lock at or above a program's working directory, or the folders of the input files. */
  constructor(report: Reporter, folders: readonly string[] = ['.']) {
    const candidates = folders.flatMap(upToProjectRoot).map((folder) => join(folder, LOCK_FILE));
    const found = candidates.find((path) => existsSync(path));
    this.file = displayPath(found ?? candidates[0] ?? LOCK_FILE);
    this.content = (found && read(found, report)) || { formatVersion: 1, charts: [] };
    this.pins = new Map(this.content.charts.map((pin) => [keyOfRange(pin), pin]));
  }

  pinOf(chart: WantedChart): ChartPin | undefined {
    this.wanted.set(keyOfRange(chart), chart);
    return this.pins.get(keyOfRange(chart));
  }

  downloadOf(wanted: WantedDownload): DownloadPin | undefined {
    this.wantedDownloads.set(keyOfDownload(wanted), wanted);
    return this.content.downloads?.find((pin) => keyOfDownload(pin) === keyOfDownload(wanted));
  }

  get survey(): LockSurvey {
    return {
      file: this.file,
      content: this.content,
      charts: [...this.wanted.values()],
      downloads: [...this.wantedDownloads.values()],
    };
  }
}

function read(path: string, report: Reporter): LockContent | undefined {
  const fix = `restore ${LOCK_FILE} from git, or delete it and run flotilla lock`;
  const advised = report.into((diagnostic) => report.forward({ ...diagnostic, fix }));
  const [document] = readYamlFile(path, advised) ?? [];
  if (!document || !validateProps('LockContent', document.value, advised.locatedBy(document.locator()))) return;
  return document.value as unknown as LockContent;
}
