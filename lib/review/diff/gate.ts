import { isDeepStrictEqual } from 'node:util';
import type { ClusterTree } from '../../engines/cluster-tree';
import type { Departure } from '../../engines/departure';
import { engineOf } from '../../engines/engines';
import type { GuardRecord, Inventory } from '../../kernel/inventory';
import { chartChanges } from './charts';
import { chartLosses, lossesOf } from './losses';
import { ANY, type Destruction } from './model';
import { lostMounts } from './mounts';
import type { ObjectChange } from './objects';
import type { RenderedPair } from './release-renders';
import { shortensRetention } from './retention';
import { showValue } from './show';
import { unappliedChanges } from './unapplied';
import { updateLosses } from './updates';
import type { FieldChange } from './values';
import { changesVolume } from './volumes';

/** What differs among some objects: a cluster's manifests, or those that one release renders. */
export interface Differences {
  readonly objects: readonly ObjectChange[];
  readonly departures: readonly Departure[];
}

/** A cluster's leaving the tree. */
export function clusterLoss({ units, delivery }: Inventory): Destruction {
  const data = units.flatMap(({ holdsData }) => holdsData ?? []);
  const held = data.length > 0 ? ` It holds ${[...new Set(data)].join(', ')}.` : '';
  const { consequence, step } = engineOf(delivery).advice.clusterRemoved;
  return { unit: ANY, change: 'the cluster goes away or is renamed', consequence: consequence + held, cleanUp: [step] };
}

/** What needs an acknowledgement on a cluster that both trees have. */
export function destructionsOf(
  before: ClusterTree,
  after: ClusterTree,
  { objects, departures }: Differences,
  releases: readonly (Differences & { readonly pair: RenderedPair })[],
): Destruction[] {
  const [old, fresh] = [before.inventory, after.inventory];
  const rendered = new Set(releases.flatMap(({ pair }) => [pair.before?.object, pair.after?.object]));
  const losses = lossesOf(old, fresh, departures, (release) => rendered.has(release));
  const isReported = (unit: string): boolean =>
    !fresh.units.some(({ name }) => name === unit) && losses.some((loss) => loss.unit === unit);
  const guards = old.guards
    .filter(({ unit }) => !isReported(unit))
    .map((guard) => ({ guard, now: fresh.guards.find(({ name }) => name === guard.name)?.value ?? null }))
    .filter(({ guard, now }) => !isDeepStrictEqual(guard.value, now));
  const isGuarded = (unit: string, from: unknown, to: unknown): boolean =>
    guards.some(
      ({ guard, now }) => guard.unit === unit && isDeepStrictEqual([guard.value, now], [from ?? null, to ?? null]),
    );
  // A unit that held no data loses none when it gets its first volume or retention.
  const isFirst = ({ unit, object }: ObjectChange, field: FieldChange): boolean =>
    field.before === undefined &&
    (shortensRetention(field) || changesVolume(object, field)) &&
    !old.units.some(({ name, holdsData }) => name === unit && holdsData);
  const unguarded = (change: ObjectChange): ObjectChange => ({
    ...change,
    fields: change.fields.filter((one) => !isGuarded(change.unit, one.before, one.after) && !isFirst(change, one)),
  });
  return [
    ...newDelivery(old, fresh),
    ...losses,
    ...newNetwork(old, fresh),
    ...guards.map(({ guard, now }) => guardChange(guard, now)),
    ...chartChanges(before, after),
    ...objects.map(unguarded).flatMap((change) => updateLosses(change, { volumes: !rendered.has(change.object) })),
    ...objects.flatMap(({ unit, before: was, object }) => (was ? lostMounts(unit, [was], [object], departures) : [])),
    ...releases.flatMap(({ pair, ...inside }) => {
      const values = objects.find(({ object }) => object === pair.after?.object);
      // A shorter retention is told once, in the terms of the value.
      const retention = !values?.fields.some(shortensRetention);
      const [was = [], is = []] = [pair.old, pair.fresh].map((side) => [...side.values()].map(({ object }) => object));
      return [
        ...chartLosses(inside.departures),
        ...(pair.after ? unappliedChanges(after, pair.after.object, inside.objects) : []),
        ...inside.objects.map(unguarded).flatMap((change) => updateLosses(change, { retention })),
        ...(pair.after ? lostMounts(pair.after.unit, was, is, inside.departures) : []),
      ];
    }),
  ];
}

function newDelivery(before: Inventory, after: Inventory): Destruction[] {
  if (before.delivery === after.delivery) return [];
  return [
    {
      unit: ANY,
      change: `the delivery changes from ${before.delivery} to ${after.delivery}`,
      consequence: 'Both engines would manage the same releases, and removing the old one may uninstall them.',
      cleanUp: [engineOf(before.delivery).advice.handOver],
    },
  ];
}

/** A cluster that had a tree had a pod network too, whether ours or not. */
function newNetwork(before: Inventory, after: Inventory): Destruction[] {
  const known = new Set([undefined, ...(before.members ?? [])]);
  const had = new Set(before.units.filter(({ network }) => network).map(({ member }) => member));
  const added = after.units.filter(({ network, member }) => network && known.has(member) && !had.has(member));
  return added
    .filter((unit, index) => added.findLastIndex(({ member }) => member === unit.member) === index)
    .map(({ name }) => ({
      unit: name,
      change: `unit ${name} brings a pod network`,
      consequence: 'If the cluster has one already, the two cut pods off from each other.',
      cleanUp: ["Make sure that the cluster has none, or migrate as the new network's makers describe."],
    }));
}

function guardChange({ unit, name, value, consequence }: GuardRecord, now: GuardRecord['value']): Destruction {
  const change = `${name} ${showValue(value ?? undefined)} -> ${showValue(now ?? undefined)}`;
  return { unit, change, consequence, cleanUp: [] };
}
