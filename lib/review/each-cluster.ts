import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { ConfigError, type Diagnostic } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import { ParsedTexts } from '../engines/tree-files';
import type { Inventory } from '../kernel/inventory';
import type { RenderedCluster } from './rendered-cluster';
import { type Renderer, type RendererOptions, withRenderer } from './renderer';
import { clusterDirectories, readClusterTree, readInventory } from './tree';

export interface ReviewOptions extends Partial<RendererOptions> {
  /** Only these clusters. One that a hub drives is read from the hub's tree. */
  readonly clusters?: readonly string[];
  /** Receives the number of releases rendered so far, and the total. */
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
  const chosen = chosenClusters(root, options.clusters);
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

/** The folders that hold the wanted clusters; with none wanted, all. */
export function chosenClusters(
  root: string,
  wanted: readonly string[] = [],
): { readonly directory: string; readonly inventory: Inventory }[] {
  const all = clusterDirectories(root).map((directory) => ({ directory, inventory: readInventory(directory) }));
  const namesIn = ({ cluster, members = [] }: Inventory): string[] => [cluster, ...members];
  const names = all.flatMap(({ inventory }) => namesIn(inventory));
  const unknown = wanted.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    throw new ConfigError(
      unknown.map((name) => ({
        severity: 'error',
        message: `the tree has no cluster "${name}"`,
        fix: didYouMean(name, names),
      })),
    );
  }
  return all.filter(({ inventory }) => wanted.length === 0 || namesIn(inventory).some((name) => wanted.includes(name)));
}
