import { ApiObject, Chart } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { ChartState } from './chart-state';
import { environmentOf } from './environment';
import { type BuiltCluster, defineRegistry } from './registry';
import { CUSTOM_UNIT, enclosingUnit, UNIT, UNITS } from './unit-info';

/** A dependency of one unit, in addition to those in its props. */
export interface Dependency {
  readonly unit: string;
  /** A unit's name, or a construct, which stands for its units. */
  readonly on: string | IConstruct;
  /** It waits only if that makes no cycle, as with a unit's `after`. */
  readonly weak?: boolean;
}

export const DEPENDENCIES = defineRegistry<Dependency>('flotilla/dependencies');

/** Replaced constructs, which have left the construct tree but whose `addDependency` calls still count. */
export const DETACHED = defineRegistry<Construct>('flotilla/detached');

/** The names of the units that one unit waits for. */
export interface UnitDependencies {
  /** Each must exist. */
  readonly named: string[];
  /** From constructs, whose units may turn out to be empty. */
  readonly implied: string[];
  readonly weak: string[];
}

/** Every dependency that was asked for, by the name of the unit that waits. It visits each construct once. */
export function dependenciesOf(cluster: BuiltCluster): ReadonlyMap<string, UnitDependencies> {
  const all = new Map<string, UnitDependencies>();
  const of = (unit: string): UnitDependencies => {
    const found = all.get(unit) ?? { named: [], implied: [], weak: [] };
    all.set(unit, found);
    return found;
  };
  const link = (source: IConstruct, sources: readonly string[], target: IConstruct): void => {
    if (!isInCluster(cluster, source, target)) return;
    const targets = unitsOf(target, false);
    for (const unit of sources) if (!targets.includes(unit)) of(unit).implied.push(...targets);
  };
  for (const { name, dependsOn = [], after = [] } of cluster.all(UNITS)) {
    of(name).named.push(...dependsOn);
    of(name).weak.push(...after);
  }
  for (const { unit, on, weak } of cluster.all(DEPENDENCIES)) {
    if (typeof on === 'string') of(unit)[weak ? 'weak' : 'named'].push(on);
    else link(cluster.chart, [unit], on);
  }
  const { treeApp } = ChartState.of(cluster.chart);
  for (const source of [cluster.chart, ...cluster.all(DETACHED)].flatMap(({ node }) => node.findAll())) {
    for (const target of source.node.dependencies) {
      // A stock app orders its charts itself, and adds dependencies between them of its own accord.
      if (treeApp || Chart.of(source) === Chart.of(target)) link(source, unitsOf(source, true), target);
    }
  }
  return all;
}

/** The unit that a construct is in or, if it is in none, the units in it. */
function unitsOf(construct: IConstruct, withLeaves: boolean): string[] {
  const enclosing = enclosingUnit(construct);
  if (enclosing) return [enclosing.name];
  const names = construct.node.findAll().flatMap((inner) => {
    const unit = UNIT.get(inner);
    if (unit) return withLeaves || !unit.leaf ? [unit.name] : [];
    return ApiObject.isApiObject(inner) && !enclosingUnit(inner) ? [CUSTOM_UNIT] : [];
  });
  return [...new Set(names)];
}

function isInCluster({ chart }: BuiltCluster, source: IConstruct, target: IConstruct): boolean {
  if (target.node.scopes.some(Chart.isChart) && ChartState.of(target).chart === chart) return true;
  environmentOf(source).report.warn(
    `the dependency on ${target.node.path} has no effect: that is outside this cluster, and clusters install independently`,
    'remove the dependency',
  );
  return false;
}
