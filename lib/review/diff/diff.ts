import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Reporter } from '../../base/diagnostics';
import { brokenTree } from '../../engines/broken-tree';
import type { ClusterTree } from '../../engines/cluster-tree';
import { clusterFolders, readCluster } from '../../engines/read-tree';
import { ParsedTexts, type StoredTree, TreeFiles } from '../../engines/tree-files';
import type { Renderer } from '../renderer';
import { type ClusterDiff, diffCluster } from './cluster-diff';
import { Grouping } from './grouping';
import { ANY, type Change, type Destruction, type TreeDiff, type Unrendered } from './model';

/** A destructive change that the user has acknowledged. Either part may be `*`. */
export interface Allowance {
  readonly cluster: string;
  readonly unit: string;
}

const NO_DIFF: ClusterDiff = { changes: [], destructions: [], unrendered: [] };

export interface DiffSettings {
  readonly allowances?: readonly Allowance[];
  /** Renders the releases that changed. */
  readonly renderer?: Renderer;
  /** Receives the number of clusters compared so far, and the total. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** Compares two trees a few clusters at a time. */
export async function diffTrees(
  before: StoredTree,
  after: StoredTree,
  report: Reporter,
  { allowances = [], renderer, onProgress }: DiffSettings = {},
): Promise<TreeDiff> {
  const parsed = new ParsedTexts();
  const [old, fresh] = [clustersOf(before, parsed), clustersOf(after, parsed)];
  const names = [...new Set([...old.keys(), ...fresh.keys()])].sort();
  if (names.length === 0) {
    report.error(
      `neither ${before.label} nor ${after.label} holds a cluster`,
      'name folders that flotilla synth wrote',
    );
  }
  const changes = new Grouping<Change>();
  const destructive = new Grouping<Destruction & { allowed: boolean }>();
  const unused = new Set(allowances);
  const unrendered = new Grouping<Unrendered>();
  const limit = pLimit(availableParallelism());
  const work = names.map((name) =>
    limit(async (): Promise<ClusterDiff> => {
      // Only a cluster that shares no file has a top folder of its own.
      const isSame = before.isUnchanged?.(name) && before.list(`${name}/`).includes('inventory.json');
      return isSame ? NO_DIFF : diffCluster(old.get(name)?.(), fresh.get(name)?.(), renderer);
    }),
  );
  // When one cluster's files are broken, the others still use the renderer's cache.
  let done = 0;
  await Promise.allSettled(work.map((one) => one.finally(() => onProgress?.(++done, names.length))));
  for (const [index, found] of (await Promise.all(work)).entries()) {
    const name = names[index] ?? '';
    unrendered.add(name, found.unrendered);
    changes.add(name, found.changes);
    destructive.add(
      name,
      found.destructions.map((destruction) => {
        const matching = allowances.filter(
          ({ cluster, unit }) => [ANY, name].includes(cluster) && [ANY, destruction.unit].includes(unit),
        );
        for (const allowance of matching) unused.delete(allowance);
        return { ...destruction, allowed: matching.length > 0 };
      }),
    );
  }
  for (const { cluster, unit } of unused) report.warn(`--allow-destroy ${cluster}/${unit} names no destructive change`);
  return {
    formatVersion: 1,
    clusters: names.length,
    changes: changes.result(),
    destructive: destructive.result(),
    unrendered: unrendered.result(),
  };
}

/** A reader for each cluster of a tree, by name. */
function clustersOf(tree: StoredTree, parsed: ParsedTexts): Map<string, () => ClusterTree> {
  if (tree.list('').includes('inventory.json')) {
    throw brokenTree(tree.label, "is one cluster's folder", 'name the folder above it');
  }
  const files = new TreeFiles(tree, parsed);
  return new Map([...clusterFolders(files)].map(([name, folder]) => [name, () => readCluster(files, folder)]));
}
