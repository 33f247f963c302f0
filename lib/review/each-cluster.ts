import { availableParallelism } from 'node:os';
import { basename, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { ConfigError, type Diagnostic, SILENT } from '../base/diagnostics';
import { changedFiles } from '../base/git';
import { engineOf } from '../engines/engines';
import { ParsedTexts } from '../engines/tree-files';
import { type ClusterChoice, chooseInTree } from '../kernel/cluster-choice';
import type { Inventory } from '../kernel/inventory';
import type { RenderedCluster } from './rendered-cluster';
import { type Renderer, type RendererOptions, withRenderer } from './renderer';
import { clusterDirectories, readClusterTree, readInventory } from './tree';

/** A cluster that a hub drives is read from the hub's tree. */
export interface ReviewOptions extends Partial<RendererOptions>, ClusterChoice {
  /** Only the clusters whose files have changed since this branch left the git ref. */
  readonly base?: string;
  /** Hears how many releases are rendered, and how many there are. */
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Reviewed<T> {
  /** In the order of the clusters' names. */
  readonly results: readonly T[];
  /** Why a cluster has no result: its folder cannot be read. */
  readonly broken: readonly Diagnostic[];
}

/**
 * Renders each chosen cluster of a tree, and keeps only what `use` makes of it. Its `turn` comes when the cluster before
 * is done. Throws a `ConfigError` when it cannot start.
 */
export function eachCluster<T>(
  root: string,
  options: ReviewOptions,
  use: (cluster: RenderedCluster, renderer: Renderer, turn: Promise<unknown>) => T | Promise<T>,
): Promise<Reviewed<T>> {
  const chosen = chosenClusters(root, options);
  const total = chosen.reduce((sum, { inventory }) => sum + inventory.releases.length, 0);
  const parsed = new ParsedTexts();
  let done = 0;
  const onRelease = (): void => options.onProgress?.(++done, Math.max(done, total));
  options.onProgress?.(0, total);
  return withRenderer({ ...options, onRelease }, async (renderer) => {
    // A few clusters at a time keep the processors busy and the memory flat.
    const limit = pLimit(availableParallelism());
    const review = async (directory: string, turn: Promise<unknown>): Promise<Reviewed<T>> => {
      const tree = orBroken(() => readClusterTree(directory, parsed));
      if (tree instanceof ConfigError) return { results: [], broken: tree.diagnostics };
      return { results: [await use(await renderer.render(tree), renderer, turn)], broken: [] };
    };
    let earlier: Promise<unknown> = Promise.resolve();
    const work = chosen.map(({ directory }) => {
      const result = limit(review, directory, earlier);
      earlier = Promise.allSettled([earlier, result]);
      return result;
    });
    // When one cluster fails, the others still use the cache.
    await earlier;
    const all = await Promise.all(work);
    return { results: all.flatMap(({ results }) => results), broken: all.flatMap(({ broken }) => broken) };
  });
}

function orBroken<T>(read: () => T): T | ConfigError {
  try {
    return read();
  } catch (error) {
    if (error instanceof ConfigError) return error;
    throw error;
  }
}

/** The folders that hold the chosen clusters. */
export function chosenClusters(
  root: string,
  options: ReviewOptions,
): { readonly directory: string; readonly inventory: Inventory }[] {
  const directories = clusterDirectories(root);
  const changed = options.base === undefined ? directories : changedDirectories(root, directories, options.base);
  const isNarrowed = options.clusters !== undefined || options.selector !== undefined;
  const all = (isNarrowed ? directories : changed).map((directory) => ({
    directory,
    inventory: readInventory(directory),
  }));
  const names = chooseInTree(
    all.map(({ inventory }) => inventory),
    options,
  );
  return all.filter(
    ({ directory, inventory: { cluster, members = [] } }) =>
      changed.includes(directory) && [cluster, ...members].some((name) => names.has(name)),
  );
}

/** Where clusters share files, a change to one of those counts for all. */
function changedDirectories(root: string, directories: readonly string[], base: string): readonly string[] {
  const [first = root] = directories;
  const { clustersFolder, can } = engineOf(readInventory(first).delivery);
  const tree = join(first, `${clustersFolder}name`.replace(/[^/]+/g, '..'));
  const files = changedFiles(tree, base, SILENT);
  const own = files.filter((path) => path.startsWith(clustersFolder));
  if (!can.separatesClusters && own.length < files.length) return directories;
  const names = new Set(own.map((path) => path.slice(clustersFolder.length).split('/')[0]));
  return directories.filter((directory) => names.has(basename(resolve(directory))));
}
