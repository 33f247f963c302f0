import { didYouMean } from '../../base/suggest';
import type { UnitDependencies } from '../dependencies';
import { NAMESPACES_UNIT } from '../namespaces';
import { readersOfSyncedSecrets, usersOfStores } from './synced-secrets';
import type { UnitTraits } from './unit-traits';

type Dependencies = ReadonlyMap<string, UnitDependencies>;

/** The units that each unit waits for. */
export type Edges = Map<UnitTraits, Set<UnitTraits>>;

/**
 * Computes the dependencies between units. Required ones (CRDs, namespaces) come first, and a cycle in them is an
 * error. Those that only avoid a failed attempt (storage, addresses, secret stores, the CNI, webhooks) are added where
 * they create no cycle.
 */
export function orderUnits(
  units: readonly UnitTraits[],
  dependencies: Dependencies,
): { order: UnitTraits[]; edges: Edges } {
  const byName = new Map(units.map((unit) => [unit.info.name, unit]));
  const edges = requiredEdges(units, byName, dependencies);
  const cycle = findCycle(units, edges);
  if (cycle) {
    const names = cycle.map((unit) => unit.info.name).join(' -> ');
    cycle[0]?.info.report.error(`units wait for each other for ever: ${names}`, 'remove a dependency, or split a unit');
    return { order: [...units], edges };
  }
  const prefer = (unit: UnitTraits, earlier: UnitTraits | undefined): void => {
    if (earlier && !reaches(edges, earlier, (other) => other === unit)) edges.get(unit)?.add(earlier);
  };
  const link = (earlier: (unit: UnitTraits) => unknown, waits: (unit: UnitTraits, on: UnitTraits) => unknown): void => {
    for (const first of units.filter(earlier)) for (const unit of units) if (waits(unit, first)) prefer(unit, first);
  };
  link(
    (unit) => unit.info.network,
    (unit) => unit.runsPods && !unit.info.network,
  );
  link(
    (unit) => unit.providesAddresses,
    (unit) => unit.needsAddress && !unit.providesAddresses,
  );
  for (const owner of units.filter(({ info }) => !info.foreign)) {
    for (const unit of usersOfStores(owner, units)) prefer(unit, owner);
  }
  link(
    (unit) => unit.providesStorage,
    (unit) => unit.claimsStorage || unit.hasUnknownChart,
  );
  for (const unit of units) {
    const weak = (dependencies.get(unit.info.name)?.weak ?? []).flatMap((name) => byName.get(name) ?? []);
    const implied = new Set<UnitTraits>();
    // Plugins wait for all before them. From the last one back, most edges follow from one that is there.
    for (const earlier of weak.toReversed()) {
      if (implied.has(earlier)) continue;
      prefer(unit, earlier);
      if (edges.get(unit)?.has(earlier)) for (const other of ancestry(edges, earlier)) implied.add(other);
    }
  }
  link(
    (unit) => unit.info.admits,
    (unit, admitter) => !unit.info.network && isAdmittedBy(unit, admitter),
  );
  // An unknown chart may use any API or webhook, but it waits for nothing that may need it.
  const dependents = mayNeedUnknownChart(units);
  link(
    ({ info, provides, providesAddresses }) =>
      !info.foreign && !info.leaf && (provides.size > 0 || info.admits || providesAddresses),
    (unit, provider) => unit.hasUnknownChart && !reaches(edges, provider, (other) => dependents.has(other)),
  );
  return { order: sorted(units, edges), edges };
}

function requiredEdges(
  units: readonly UnitTraits[],
  byName: ReadonlyMap<string, UnitTraits>,
  dependencies: Dependencies,
): Edges {
  const providers = new Map(
    units.flatMap((unit) => [...unit.provides, ...unit.defines].map((api) => [api, unit] as const)),
  );
  const namespaces = new Map(units.flatMap((unit) => [...unit.makesNamespaces].map((name) => [name, unit] as const)));
  const providersOf = (api: string): (UnitTraits | undefined)[] =>
    api.includes('/')
      ? [providers.get(api) ?? providers.get(api.slice(0, api.indexOf('/')))]
      : [...providers].filter(([key]) => key === api || key.startsWith(`${api}/`)).map(([, unit]) => unit);

  const priorityClass = units.find(
    ({ info, uses }) => info.name === NAMESPACES_UNIT && uses.has('scheduling.k8s.io/PriorityClass'),
  );
  const edges: Edges = new Map();
  for (const unit of units) {
    const { name, report } = unit.info;
    const { named: dependsOn = [], implied = [] } = dependencies.get(name) ?? {};
    const earlier = [
      ...[...unit.uses, ...unit.needs].flatMap(providersOf),
      ...[...unit.usesNamespaces].map((one) => namespaces.get(one)),
      unit.runsPods ? priorityClass : undefined,
      ...implied.map((one) => byName.get(one)),
    ];
    for (const api of unit.uses) {
      if (!unit.defines.has(api) && providersOf(api)[0] === unit) {
        report.error(
          `unit ${name} holds a ${api.slice(api.indexOf('/') + 1)} beside what brings its CRD, so Flux would never apply either`,
          'put the object into a unit of its own',
        );
      }
    }
    for (const wanted of dependsOn) {
      if (!byName.has(wanted))
        report.error(`depends on "${wanted}", which this cluster does not have`, didYouMean(wanted, byName.keys()));
    }
    const others = earlier.filter((other) => other !== unit);
    edges.set(
      unit,
      new Set([...others, ...dependsOn.map((wanted) => byName.get(wanted))].filter((other) => other !== undefined)),
    );
  }
  return edges;
}

/** Such a chart may bring the storage, the load balancer, the External Secrets operator, or an API that no unit does. */
function mayNeedUnknownChart(units: readonly UnitTraits[]): Set<UnitTraits> {
  const hasAddresses = units.some(({ providesAddresses, info }) => providesAddresses && !info.foreign);
  const groupOf = (api: string): string => api.split('/')[0] ?? '';
  const groups = new Set(units.flatMap(({ provides, defines }) => [...provides, ...defines].map(groupOf)));
  const lacksSomething = ({ claimsStorage, needsAddress, needs }: UnitTraits): boolean =>
    claimsStorage || (needsAddress && !hasAddresses) || [...needs].some((api) => !groups.has(groupOf(api)));
  return new Set([...units.filter(lacksSomething), ...readersOfSyncedSecrets(units)]);
}

function isAdmittedBy(unit: UnitTraits, { info: { admits = [] } }: UnitTraits): boolean {
  return admits.some((api) => (api === '*' ? unit.info.foreign : unit.uses.has(api) || unit.needs.has(api)));
}

/** Whether a unit, or any that it waits for, passes a test. */
function reaches(edges: Edges, from: UnitTraits, test: (unit: UnitTraits) => boolean): boolean {
  for (const unit of ancestry(edges, from)) if (test(unit)) return true;
  return false;
}

/** A unit, and all that it waits for. */
function ancestry(edges: Edges, from: UnitTraits): Set<UnitTraits> {
  const seen = new Set([from]);
  for (const unit of seen) for (const earlier of edges.get(unit) ?? []) seen.add(earlier);
  return seen;
}

function findCycle(units: readonly UnitTraits[], edges: Edges): UnitTraits[] | undefined {
  const done = new Set<UnitTraits>();
  const visit = (unit: UnitTraits, path: readonly UnitTraits[]): UnitTraits[] | undefined => {
    if (done.has(unit)) return undefined;
    if (path.includes(unit)) return [...path.slice(path.indexOf(unit)), unit];
    for (const earlier of edges.get(unit) ?? []) {
      const cycle = visit(earlier, [...path, unit]);
      if (cycle) return cycle;
    }
    done.add(unit);
    return undefined;
  };
  for (const unit of units) {
    const cycle = visit(unit, []);
    if (cycle) return cycle;
  }
  return undefined;
}

/** By depth, and within a depth in the order given. */
function sorted(units: readonly UnitTraits[], edges: Edges): UnitTraits[] {
  const depths = new Map<UnitTraits, number>();
  const depthOf = (unit: UnitTraits): number => {
    const depth =
      depths.get(unit) ?? Math.max(0, ...[...(edges.get(unit) ?? [])].map((earlier) => depthOf(earlier) + 1));
    depths.set(unit, depth);
    return depth;
  };
  return units.toSorted((a, b) => depthOf(a) - depthOf(b));
}
