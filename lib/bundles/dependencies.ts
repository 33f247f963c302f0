import type { Construct } from 'constructs';
import {
  addFinalizer,
  type BuiltCluster,
  DEPENDENCIES,
  defineRegistry,
  dependenciesOf,
  didYouMean,
  type Reporter,
  type StringMap,
  selects,
  UNITS,
} from '../addon';
import type { BundleDependency } from './props';

/** A bundle that a cluster gets. */
export interface PlacedBundle {
  readonly name: string;
  readonly labels: StringMap;
  readonly wants: readonly BundleDependency[];
  readonly report: Reporter;
  /** The units that wait for the bundle's dependencies, and that its dependents wait for. */
  readonly units: readonly string[];
}

const BUNDLES = defineRegistry<PlacedBundle>('flotilla/bundles');
const AWAITED_UNITS = defineRegistry<string>('flotilla/awaited-units');

/** Registers a bundle. Bundles may name each other in any order, so a finalizer links them. */
export function placeBundle(scope: Construct, bundle: PlacedBundle): void {
  BUNDLES.add(scope, bundle);
  addFinalizer(scope, linkBundles, { once: 'flotilla/bundle-dependencies' });
}

/** Whether any unit has one of the bundle's units as a dependency. */
export function isAwaited({ units }: PlacedBundle, cluster: BuiltCluster): boolean {
  return cluster.all(AWAITED_UNITS).some((name) => units.includes(name));
}

function linkBundles(cluster: BuiltCluster): void {
  const bundles = cluster.all(BUNDLES);
  const unitNames = cluster.all(UNITS).map(({ name }) => name);
  for (const { wants, units, report } of bundles) {
    for (const [index, want] of wants.entries()) {
      const found = unitsFor(want, bundles, unitNames);
      if (found.length === 0) reportMissing(want, bundles, unitNames, report.at('dependsOn', index));
      for (const unit of units) for (const on of found) DEPENDENCIES.add(cluster.chart, { unit, on });
    }
  }
  const awaited = [...dependenciesOf(cluster).values()].flatMap(({ named, implied }) => [...named, ...implied]);
  for (const name of new Set(awaited)) AWAITED_UNITS.add(cluster.chart, name);
}

function unitsFor(
  { name, selector }: BundleDependency,
  bundles: readonly PlacedBundle[],
  unitNames: readonly string[],
): string[] {
  const found = bundles.filter((one) => (name || one.name) === one.name && selects(selector ?? {}, one.labels));
  if (found.length > 0) return found.flatMap(({ units }) => units);
  return name && !selector && unitNames.includes(name) ? [name] : [];
}

function reportMissing(
  { name, selector }: BundleDependency,
  bundles: readonly PlacedBundle[],
  unitNames: readonly string[],
  report: Reporter,
): void {
  const usual = 'send that bundle to this cluster too, or remove the dependency';
  if (!name || selector) {
    report.error('selects no bundle that this cluster gets', usual);
    return;
  }
  const names = bundles.map((bundle) => bundle.name);
  const shorter = names.find((one) => name.endsWith(`-${one}`));
  report.error(
    `names "${name}", which is no bundle or unit that this cluster gets`,
    shorter
      ? `did you mean "${shorter}"? Fleet puts the GitRepo's name in front: name the GitRepo's file too`
      : (didYouMean(name, [...names, ...unitNames]) ?? usual),
  );
}
