import type { Reporter } from '../../base/diagnostics';
import { brokenTree } from '../../engines/broken-tree';
import type { ClusterTree } from '../../engines/cluster-tree';
import { engineOf } from '../../engines/engines';
import { clusterFolders, readCluster } from '../../engines/read-tree';
import { ParsedTexts, type StoredTree, TreeFiles } from '../../engines/tree-files';
import { withCascades } from './cascade';
import { changesOf } from './changes';
import { clusterLoss, destructionsOf } from './gate';
import { Grouping } from './grouping';
import { ANY, type Change, type Destruction, type TreeDiff } from './model';
import { objectChanges } from './objects';

/** A destructive change that the user has acknowledged. Either part may be `*`. */
export interface Allowance {
  readonly cluster: string;
  readonly unit: string;
}

/** Compares two trees a cluster at a time. */
export function diffTrees(
  before: StoredTree,
  after: StoredTree,
  allowances: readonly Allowance[],
  report: Reporter,
): TreeDiff {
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
  for (const name of names) {
    const found = diffCluster(old.get(name)?.(), fresh.get(name)?.());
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
  return { formatVersion: 1, clusters: names.length, changes: changes.result(), destructive: destructive.result() };
}

function diffCluster(
  before: ClusterTree | undefined,
  after: ClusterTree | undefined,
): { changes: Change[]; destructions: Destruction[] } {
  if (!before) return { changes: [{ action: 'added', subject: 'cluster' }], destructions: [] };
  if (!after)
    return { changes: [{ action: 'removed', subject: 'cluster' }], destructions: [clusterLoss(before.inventory)] };
  const objects = objectChanges(before, after);
  const { delivery } = before.inventory;
  // With another engine the old one gets no commit, and the gate says how to hand over.
  const departures =
    delivery === after.inventory.delivery ? withCascades(engineOf(delivery).predict(before, after)) : [];
  return {
    changes: changesOf(before, after, objects, departures),
    destructions: destructionsOf(before, after, objects, departures),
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
