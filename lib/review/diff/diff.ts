import type { Reporter } from '../../base/diagnostics';
import { changesOf } from './changes';
import { clusterLoss, destructionsOf } from './gate';
import { Grouping } from './grouping';
import { ANY, type Change, type Destruction, type TreeDiff } from './model';
import { objectChanges } from './objects';
import { type StoredCluster, storedClusters } from './stored-cluster';
import type { StoredTree } from './stored-tree';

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
  const [old, fresh] = [storedClusters(before), storedClusters(after)];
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
    const found = diffCluster(name, old.get(name)?.(), fresh.get(name)?.());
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
  name: string,
  before: StoredCluster | undefined,
  after: StoredCluster | undefined,
): { changes: Change[]; destructions: Destruction[] } {
  if (!before) return { changes: [{ action: 'added', subject: 'cluster' }], destructions: [] };
  if (!after)
    return { changes: [{ action: 'removed', subject: 'cluster' }], destructions: [clusterLoss(before.inventory)] };
  const objects = new Map(
    [...after.units].flatMap(([unit, documents]) => {
      const old = before.units.get(unit);
      return old ? [[unit, objectChanges(old, documents, `${name}/${unit}`)] as const] : [];
    }),
  );
  return {
    changes: changesOf(before, after, objects),
    destructions: destructionsOf(before.inventory, after.inventory, objects),
  };
}
