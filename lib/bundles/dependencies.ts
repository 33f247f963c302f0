import type { Construct } from 'constructs';
import {
  addFinalizer,
  type BuiltCluster,
  DEPENDENCIES,
  defineRegistry,
  dependenciesOf,
  didYouMean,
  engineCapabilities,
  type JsonObject,
  type Reporter,
  type StringMap,
  selects,
  UNITS,
} from '../addon';
import { RANCHER_FLEET_LABELS, RANCHER_WORKSPACE } from '../rancher/names';
import { OUTSIDE_DEPENDENCIES } from '../rancher/outside-bundles';
import type { BundleCluster, BundleConfig, BundleDependency } from './props';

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

/** The labels by which other bundles select one. */
export function labelsOf(name: string, { labels }: BundleConfig, cluster: BundleCluster): StringMap {
  return {
    ...labels,
    [RANCHER_FLEET_LABELS.bundleName]: name,
    [RANCHER_FLEET_LABELS.bundleNamespace]: cluster.namespace ?? RANCHER_WORKSPACE,
  };
}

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
      if (!want.name && !want.selector) continue;
      const found = unitsFor(want, bundles, unitNames);
      const at = report.at('dependsOn', index);
      if (!found && engineCapabilities(cluster.chart)?.runsBundles) {
        at.warn('means no bundle of this tree, so Fleet waits until another GitRepo brings one');
        for (const unit of units) OUTSIDE_DEPENDENCIES.add(cluster.chart, { unit, entry: want as JsonObject });
      } else if (!found) {
        reportMissing(want, bundles, unitNames, at);
      }
      for (const unit of units) for (const on of found ?? []) DEPENDENCIES.add(cluster.chart, { unit, on });
    }
  }
  const awaited = [...dependenciesOf(cluster).values()].flatMap(({ named, implied }) => [...named, ...implied]);
  for (const name of new Set(awaited)) AWAITED_UNITS.add(cluster.chart, name);
}

function unitsFor(
  { name, selector }: BundleDependency,
  bundles: readonly PlacedBundle[],
  unitNames: readonly string[],
): string[] | undefined {
  const found = bundles.filter((one) => (name || one.name) === one.name && selects(selector ?? {}, one.labels));
  if (found.length > 0) return found.flatMap(({ units }) => units);
  return name && !selector && unitNames.includes(name) ? [name] : undefined;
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
