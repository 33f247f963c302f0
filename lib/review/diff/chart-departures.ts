import type { ClusterTree } from '../../engines/cluster-tree';
import { type Departure, type Fate, MARK_FIRST } from '../../engines/departure';
import { kubectl } from '../../engines/removal';
import { identityOf, isCrd } from '../../kernel/kubernetes';
import { isKeptByHelm } from '../../kernel/protection/marks';
import type { RenderedPair } from './release-renders';

const PROTECT_FIRST = 'leave it where it is, and name it in common.dataProtection.protect';

/** The unit that has each object of the new tree's manifests and rendered charts, by `placeOf`. */
export type Homes = ReadonlyMap<string, string>;

export function homesOf({ units, inventory }: ClusterTree, pairs: readonly RenderedPair[]): Homes {
  const members = new Map(inventory.units.map(({ name, member }) => [name, member]));
  return new Map([
    ...units.flatMap(({ name, objects }) =>
      objects.map(({ object }) => [placeOf({ object, member: members.get(name) }), name] as const),
    ),
    ...chartHomes(pairs),
  ]);
}

function chartHomes(pairs: readonly RenderedPair[]): Homes {
  return new Map(
    pairs.flatMap(({ after, fresh }) =>
      after ? [...fresh.values()].map(({ object }) => [placeOf({ ...after, object }), after.unit] as const) : [],
    ),
  );
}

function placeOf({ object, member = '' }: Pick<Departure, 'object' | 'member'>): string {
  return `${member} ${identityOf(object)}`;
}

/**
 * What becomes of the objects that a release no longer renders. Helm deletes them without asking who owns them by then,
 * unless they are marked or come from the chart's crds/ folder. With `keepsCrds`, every CRD stays.
 */
export function chartDepartures(
  pair: RenderedPair,
  engine: readonly Departure[],
  homes: Homes,
  keepsCrds: boolean,
): Departure[] {
  const { before, after, old, fresh } = pair;
  const release: Fate | undefined = after ? 'deleted' : engine.find(({ object }) => object === before?.object)?.fate;
  if (!before || (release !== 'deleted' && release !== 'maybe-deleted')) return [];
  return [...old].flatMap(([identity, { object, step }]): Departure[] => {
    if (fresh.has(identity)) return [];
    const base = { object, unit: before.unit, member: before.member, removal: kubectl('delete', object) };
    const stays = step === 'crds' || isKeptByHelm(object) || (keepsCrds && isCrd(object));
    const movesTo = homes.get(placeOf(base));
    if (movesTo === undefined) return [{ ...base, fate: stays ? 'left' : release }];
    return [
      { ...base, movesTo, ...(stays ? { fate: 'moved' } : { fate: 'maybe-deleted', firstCommit: PROTECT_FIRST }) },
    ];
  });
}

/** The engine's departures, where a manifest that seems to go may be one that a chart now renders. */
export function withMovesIntoCharts(engine: readonly Departure[], pairs: readonly RenderedPair[]): Departure[] {
  const homes = chartHomes(pairs);
  return engine.map((departure) => {
    const movesTo = homes.get(placeOf(departure));
    if (movesTo === undefined || departure.movesTo !== undefined) return departure;
    if (departure.fate === 'left') return { ...departure, movesTo, fate: 'moved' };
    return { ...departure, movesTo, fate: 'maybe-deleted', firstCommit: MARK_FIRST };
  });
}
