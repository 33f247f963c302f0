import { isDeepStrictEqual } from 'node:util';
import type { ClusterTree } from '../../engines/cluster-tree';
import type { Departure } from '../../engines/departure';
import { engineOf } from '../../engines/engines';
import type { GuardRecord, Inventory } from '../../kernel/inventory';
import { nameField } from './changes';
import { chartChanges } from './charts';
import { lossesOf } from './losses';
import { ANY, type Destruction } from './model';
import type { ObjectChange } from './objects';
import { shortensRetention } from './retention';
import { showValue } from './show';
import { changesVolume } from './volumes';

const VOLUME = {
  consequence:
    'A claim cannot shrink or change its class, and a StatefulSet refuses new claim templates: the update fails, or the data stays behind on the old volume.',
  cleanUp: [
    'To grow a volume, edit its claims and delete the StatefulSet with --cascade=orphan. For anything else, copy the data to a new volume first.',
  ],
};

const RETENTION = {
  consequence: 'Stored data beyond the new limit is deleted soon after, and a revert does not bring it back.',
  cleanUp: ['Export what you still need first.'],
};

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
  objects: readonly ObjectChange[],
  departures: readonly Departure[],
): Destruction[] {
  const [old, fresh] = [before.inventory, after.inventory];
  const losses = lossesOf(old, fresh, departures);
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
  return [
    ...newDelivery(old, fresh),
    ...losses,
    ...newNetwork(old, fresh),
    ...openedEndpoints(old, fresh),
    ...guards.map(({ guard, now }) => guardChange(guard, now)),
    ...chartChanges(before, after),
    ...objects.flatMap((change) =>
      fieldLosses({ ...change, fields: change.fields.filter((one) => !isGuarded(change.unit, one.before, one.after)) }),
    ),
  ];
}

/** The changes inside one object that lose data. */
export function fieldLosses({ unit, object, fields }: ObjectChange): Destruction[] {
  return fields.flatMap((field) => {
    const isVolume = changesVolume(object, field);
    if (object.kind === 'Secret' || !(isVolume || shortensRetention(field))) return [];
    const { subject, field: name } = nameField(object, field);
    const isKnown = field.before !== undefined && field.after !== undefined;
    const what = isVolume ? 'a volume changes' : `a retention ${isKnown ? 'gets' : 'may get'} shorter`;
    const change = `${what}: ${subject} ${name} ${showValue(field.before)} -> ${showValue(field.after)}`;
    return [{ unit, change, ...(isVolume ? VOLUME : RETENTION) }];
  });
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

function openedEndpoints(before: Inventory, after: Inventory): Destruction[] {
  return after.endpoints
    .filter(
      ({ name, access }) =>
        access === 'open' && before.endpoints.some((old) => old.name === name && /^(basicAuth|sso)$/.test(old.access)),
    )
    .map(({ name, url }) => ({
      unit: after.units.find((unit) => unit.name.startsWith(`${name}-ingress`))?.name ?? name,
      change: `${name} loses its login`,
      consequence: `Whoever can reach ${url} can use it.`,
      cleanUp: [],
    }));
}

function guardChange({ unit, name, value, consequence }: GuardRecord, now: GuardRecord['value']): Destruction {
  const change = `${name} ${showValue(value ?? undefined)} -> ${showValue(now ?? undefined)}`;
  return { unit, change, consequence, cleanUp: [] };
}
