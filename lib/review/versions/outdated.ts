import { gt, major, valid } from 'semver';
import type { Diagnostic } from '../../base/diagnostics';
import { valuesByKey } from '../../base/sorting';
import { ParsedTexts } from '../../engines/tree-files';
import { apiOf, HELM_RELEASE } from '../../kernel/kubernetes';
import { chartSourceOf } from '../chart-source';
import type { ChartStore, RemoteSource } from '../chart-store';
import { type RendererOptions, withRenderer } from '../renderer';
import { clusterDirectories, readClusterTree } from '../tree';

export interface OutdatedChart {
  readonly name: string;
  /** The repository that the tree names; for a registry, the chart's address in it. */
  readonly repository: string;
  readonly version: string;
  /** The newest of the same major version. */
  readonly compatible: string;
  readonly latest: string;
  readonly clusters: readonly string[];
}

interface Used {
  readonly source: RemoteSource;
  readonly clusters: Set<string>;
}

export interface OutdatedOptions extends Partial<RendererOptions> {
  readonly onProgress?: (done: number, total: number) => void;
}

/** The charts of a tree that have a newer release, and an error for each that could not be looked up. */
export async function outdatedCharts(
  root: string,
  options: OutdatedOptions,
): Promise<{ charts: OutdatedChart[]; diagnostics: Diagnostic[] }> {
  const used = chartsUsed(root);
  let done = 0;
  options.onProgress?.(done, used.length);
  // A folder that is looked in first would hide what the repository has.
  const found = await withRenderer({ ...options, charts: options.offline ? options.charts : undefined }, ({ store }) =>
    Promise.all(used.map((one) => lookUp(one, store).finally(() => options.onProgress?.(++done, used.length)))),
  );
  return {
    charts: found.filter((one): one is OutdatedChart => one !== undefined && !('severity' in one)),
    diagnostics: found.filter((one): one is Diagnostic => one !== undefined && 'severity' in one),
  };
}

/** Those with one version in a repository. A range has no version to fall behind, and git has no list of them. */
function chartsUsed(root: string): Used[] {
  const used = new Map<string, Used>();
  const parsed = new ParsedTexts();
  for (const directory of clusterDirectories(root)) {
    const tree = readClusterTree(directory, parsed);
    for (const unit of tree.units) {
      const member = tree.inventory.units.find(({ name }) => name === unit.name)?.member;
      for (const { object } of unit.objects.filter((one) => apiOf(one.object) === HELM_RELEASE)) {
        const source = chartSourceOf(object, tree);
        if ((source.type !== 'repository' && source.type !== 'oci') || !valid(source.version)) continue;
        const key = `${source.name} ${source.version} ${source.url}`;
        const { clusters = new Set<string>() } = used.get(key) ?? {};
        used.set(key, { source, clusters: clusters.add(member ?? tree.name) });
      }
    }
  }
  return valuesByKey(used);
}

async function lookUp({ source, clusters }: Used, store: ChartStore): Promise<OutdatedChart | Diagnostic | undefined> {
  const { name, version } = source;
  const url = source.url.replace(/@sha256:\w+$/, '');
  const newest = async (range: string): Promise<string | Diagnostic> => {
    const chart = await store.get({ ...source, url, version: range });
    if (!('reason' in chart)) return valid(chart.version) ? (chart.version ?? version) : version;
    return { severity: 'error', message: `the versions of chart ${name} are unknown: ${chart.reason}`, fix: chart.fix };
  };
  // A chart that is in use as a pre-release may have nothing else.
  const latest = await newest(version.includes('-') ? `>=${version}` : '*');
  if (typeof latest !== 'string') return latest;
  if (!gt(latest, version)) return undefined;
  const compatible =
    major(latest) === major(version) ? latest : await newest(`>=${version} <${major(version) + 1}.0.0`);
  // The repository may have dropped the whole major version.
  const repository = url.replace(/(?<=:\/\/)[^/@\s]+@/, '');
  const known = typeof compatible === 'string' ? compatible : version;
  return { name, repository, version, compatible: known, latest, clusters: [...clusters].sort() };
}
