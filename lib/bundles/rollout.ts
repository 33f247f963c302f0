import { compare, type Reporter } from '../addon';
import type { RolloutPlan } from '../rancher/rollout-plan';
import type { BundleCluster, RolloutSize, RolloutStrategy } from './props';
import { matches } from './targeting';

const DEFAULT_THRESHOLD = 200;
const NAMED_IN_A_WARNING = 3;

/** A cluster that gets a bundle. `id` is its folder in the tree. */
export type RolloutTarget = BundleCluster & { readonly id: string };

interface Partition {
  readonly name: string;
  readonly members: readonly RolloutTarget[];
  readonly maxUnavailable?: RolloutSize;
}

export function isRolloutSize(size: RolloutSize): boolean {
  return typeof size === 'number' ? Number.isInteger(size) : /^(\d*[1-9]\d*|[-+]?\d+(\.\d+)?%)$/.test(size);
}

/** How many of `count` a size stands for, by Fleet's arithmetic. */
export function limitOf(count: number, size: RolloutSize = '100%'): number {
  if (count === 0) return 1;
  if (typeof size === 'number') return Math.min(count, Math.max(0, size));
  if (!size.endsWith('%')) return Number(size);
  return Math.min(count, Math.max(1, Math.floor((count * Number.parseFloat(size)) / 100)));
}

/** The waves in which clusters get a bundle's change. `report` is at the strategy. */
export function planRollout(
  bundle: string,
  strategy: RolloutStrategy,
  clusters: readonly RolloutTarget[],
  report: Reporter,
): RolloutPlan {
  const sorted = clusters.toSorted((a, b) => compare(a.name, b.name));
  const partitions = partitionsOf(strategy, sorted);
  const tolerated = limitOf(partitions.length, strategy.maxUnavailablePartitions ?? 0);
  const placed = new Set(partitions.flatMap(({ members }) => members));
  const left = sorted.filter((cluster) => !placed.has(cluster));
  if (left.length > 0) {
    const names = left.slice(0, NAMED_IN_A_WARNING).map(({ id }) => id);
    const more = left.length > names.length ? ` and ${left.length - names.length} more` : '';
    report
      .at('partitions')
      .warn(
        `none holds ${names.join(', ')}${more}; the plan has a last wave for that, but Rancher Fleet itself would leave such a cluster out`,
        'add a last partition with clusterSelector: {}',
      );
    partitions.push({ name: 'Unpartitioned', members: left });
  }
  const records = partitions.map(({ name, members, maxUnavailable = strategy.maxUnavailable }) => ({
    name,
    clusters: members.map(({ id }) => id),
    maxUnavailable: limitOf(members.length, maxUnavailable),
  }));
  const overall = limitOf(sorted.length, strategy.maxUnavailable);
  if (overall === 0 || records.some(({ maxUnavailable }) => maxUnavailable === 0)) {
    report.warn(
      'has a maxUnavailable of 0, with which Rancher Fleet never updates a healthy cluster; the plan takes one at a time',
      'write 1',
    );
  }
  const shipped = new Set<string>();
  const waves = records.flatMap(({ name, clusters: ids, maxUnavailable }) => {
    const due = ids.filter((id) => !shipped.has(id));
    for (const id of due) shipped.add(id);
    return runsOf(due, Math.min(maxUnavailable, overall)).map((run) => ({ partition: name, clusters: run }));
  });
  return { bundle, maxUnavailablePartitions: tolerated, partitions: records, waves };
}

function partitionsOf(strategy: RolloutStrategy, clusters: readonly RolloutTarget[]): Partition[] {
  const { partitions = [], autoPartitionSize = '25%', autoPartitionThreshold: least = DEFAULT_THRESHOLD } = strategy;
  if (partitions.length > 0) {
    return partitions.map((partition, index) => ({
      name: partition.name || `Partition ${index}`,
      members: clusters.filter((cluster) => matches(partition, cluster)),
      maxUnavailable: partition.maxUnavailable,
    }));
  }
  if ((typeof autoPartitionSize === 'number' && autoPartitionSize <= 0) || least <= 0 || clusters.length < least) {
    return [{ name: 'All', members: clusters }];
  }
  const size = limitOf(clusters.length, autoPartitionSize);
  return runsOf(clusters, size).map((members, index) => ({
    name: `Partition ${index * size} - ${index * size + members.length}`,
    members,
  }));
}

function runsOf<T>(items: readonly T[], longest: number): T[][] {
  const size = Math.max(1, longest);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
