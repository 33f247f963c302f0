import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { maxSatisfying, valid } from 'semver';
import { LocalChart } from './chart-files';
import type { ChartSource } from './chart-source';
import type { ContentCache } from './content-cache';
import { orRefusal, ProgramError, run } from './programs';

export interface ChartStoreOptions {
  /** A folder that holds `<name>-<version>/` or `<name>-<version>.tgz`. It is only read. */
  readonly charts?: string;
  /** Never reach for a repository. */
  readonly offline?: boolean;
}

export type RemoteSource = Extract<ChartSource, { version: string }>;

export type NoChart = { readonly type: 'failed' | 'unchecked'; readonly reason: string; readonly fix?: string };

const REFUSED = /\b40[13]\b|unauthorized|credential|could not read Username|permission denied/i;
const LOGINS = {
  archive: 'helm repo add --username',
  repository: 'helm repo add --username',
  oci: 'helm registry login',
  git: "git's own credentials",
};

/** Finds each chart once: in the chart folder, else in its repository. */
export class ChartStore {
  private readonly found = new Map<string, Promise<LocalChart | NoChart>>();
  private added?: Promise<{ readonly name: string; readonly url: string; updated?: Promise<string> }[]>;
  /** Part of the key of what may move (a range, a branch), so that a kept cache does not pin it. */
  private readonly thisRun = randomUUID();

  constructor(
    private readonly cache: ContentCache,
    private readonly options: ChartStoreOptions,
  ) {}

  /** The chart, or why it cannot be had. `digest` is the one that the lock has for it. */
  async get(source: RemoteSource, digest?: string): Promise<LocalChart | NoChart> {
    const key = JSON.stringify(source);
    const finding = this.found.get(key) ?? this.find(source);
    this.found.set(key, finding);
    const chart = await finding;
    if (!(chart instanceof LocalChart) || digest === undefined || digest === `sha256:${chart.digest}`) return chart;
    return {
      type: 'failed',
      reason: `chart ${source.name} ${source.version} has another digest than the one that flotilla.lock pins`,
      fix: `find out who changed it; to accept it, run flotilla lock --update ${source.name} and synthesize again`,
    };
  }

  private async find(source: RemoteSource): Promise<LocalChart | NoChart> {
    const { charts, offline } = this.options;
    const held = charts === undefined ? undefined : findInFolder(charts, source);
    if (held) return new LocalChart(held);
    const wanted = `${source.name}-${source.version}`;
    if (offline) {
      const reason = charts === undefined ? `${wanted} is not at hand` : `${charts} does not hold ${wanted}`;
      return { type: 'unchecked', reason };
    }
    const path = await orRefusal(source.type === 'git' ? this.clone(source) : this.pull(source));
    if (!(path instanceof ProgramError)) return new LocalChart(path);
    const reason = `${wanted} could not be pulled: ${path.message}`.replace(/(?<=:\/\/)[^/@\s]+@/g, '');
    const fix = REFUSED.test(path.message)
      ? `log in with ${LOGINS[source.type]}, or give the chart with --charts`
      : undefined;
    return { type: 'unchecked', reason, fix };
  }

  /** How `helm pull` is to name a chart. It uses the login of `helm repo add` only with the repository's name. */
  private async addressOf({ url, name }: RemoteSource): Promise<string[]> {
    this.added ??= orRefusal(run('helm', ['repo', 'list', '--output=json'])).then((list) =>
      list instanceof ProgramError ? [] : JSON.parse(list),
    );
    const added = (await this.added).find((one) => one.url.replace(/\/$/, '') === url.replace(/\/$/, ''));
    if (!added) return [`--repo=${url}`, '--', name];
    added.updated ??= run('helm', ['repo', 'update', '--', added.name]);
    await added.updated;
    return ['--', `${added.name}/${name}`];
  }

  private async pull(source: Exclude<RemoteSource, { type: 'git' }>): Promise<string> {
    const byDigest = source.url.includes('@sha256:');
    const flags = [
      ...(byDigest ? [] : [`--version=${source.version}`]),
      ...(source.type === 'oci' && source.plainHttp ? ['--plain-http'] : []),
    ];
    const key = ['pull', source, byDigest || valid(source.version) ? '' : this.thisRun];
    // Run in the empty folder, because Helm prefers a local path of the chart's name to the repository.
    const folder = await this.cache.folder(key, async (cwd) => {
      const address = source.type === 'repository' ? await this.addressOf(source) : ['--', source.url];
      await run('helm', ['pull', ...flags, ...address], { cwd });
    });
    return join(folder, readdirSync(folder)[0] ?? '');
  }

  private async clone({ url, version, path }: Extract<RemoteSource, { type: 'git' }>): Promise<string> {
    const key = ['clone', url, version, path, /^[0-9a-f]{40}$/.test(version) ? '' : this.thisRun];
    const folder = await this.cache.folder(key, async (cwd) => {
      // Only the transports that Flux has: a tree under review must not make git run a helper or read local files.
      const env = { GIT_ALLOW_PROTOCOL: 'http:https:ssh', GIT_TERMINAL_PROMPT: '0' };
      await run('git', ['init', '--quiet'], { cwd });
      await run('git', ['fetch', '--quiet', '--depth=1', '--', url, version], { cwd, env });
      await run('git', ['checkout', '--quiet', 'FETCH_HEAD'], { cwd });
      const chart = join(cwd, path);
      if (relative(cwd, chart).startsWith('..') || !existsSync(chart)) throw new ProgramError(`it has no ${path}`);
      if (path.endsWith('.tgz') || !/\bmissing\b/.test(await run('helm', ['dependency', 'list', chart]))) return;
      await run('helm', ['dependency', 'update', chart]);
    });
    return join(folder, path);
  }
}

/** The path of a chart in a chart folder: the version as written, else the newest that its range allows. */
export function findInFolder(folder: string, { name, version }: { name: string; version: string }): string | undefined {
  const held = new Map(
    readdirSync(folder)
      .filter((entry) => entry.startsWith(`${name}-`))
      .map((entry) => [entry.slice(name.length + 1).replace(/\.tgz$/, ''), entry]),
  );
  const entry = held.get(version) ?? held.get(maxSatisfying([...held.keys()], version) ?? '');
  return entry && resolve(folder, entry);
}
