import { type FieldPath, selects } from '../addon';
import type { BundleCluster, BundleSpec, BundleTarget, TargetCustomization } from './props';

export const DISPLAY_NAME_LABEL = 'management.cattle.io/cluster-display-name';

/** A target, and where in the bundle it is written. */
export interface PlacedTarget<Target = TargetCustomization> {
  readonly target: Target;
  readonly path: FieldPath;
}

export function hasTest({ clusterName, clusterSelector, clusterGroup, clusterGroupSelector }: BundleTarget): boolean {
  return Boolean(clusterName || clusterSelector || clusterGroup || clusterGroupSelector);
}

export function matches(target: BundleTarget, { name, labels, groups = {} }: BundleCluster): boolean {
  const { clusterName, clusterSelector, clusterGroup, clusterGroupSelector } = target;
  if (!hasTest(target)) return false;
  if (clusterName && clusterName !== name && clusterName !== labels[DISPLAY_NAME_LABEL]) return false;
  if (clusterSelector && !selects(clusterSelector, labels)) return false;
  // A cluster in no group is tried as if in one with no name and no labels.
  return Object.entries(Object.keys(groups).length > 0 ? groups : { '': {} }).some(
    ([group, own]) => (clusterGroup || group) === group && selects(clusterGroupSelector ?? {}, own),
  );
}

function placed<Target>(targets: readonly Target[] = [], ...path: FieldPath): PlacedTarget<Target>[] {
  return targets.map((target, index) => ({ target, path: [...path, index] }));
}

export function customizationsOf(spec: BundleSpec): PlacedTarget[] {
  return [...placed(spec.targets, 'targets'), ...placed(spec.targetCustomizations, 'targetCustomizations')];
}

/** Everything in a bundle that chooses clusters. */
export function allTargetsOf(spec: BundleSpec): PlacedTarget<BundleTarget>[] {
  return [
    ...placed(spec.overrideTargets, 'overrideTargets'),
    ...customizationsOf(spec),
    ...placed(spec.rolloutStrategy?.partitions, 'rolloutStrategy', 'partitions'),
  ];
}

/** The customizations that a cluster gets, in order, or `undefined` when it does not get the bundle. */
export function customizationsFor(spec: BundleSpec, cluster: BundleCluster): PlacedTarget[] | undefined {
  const all = customizationsOf(spec);
  const matching = all.filter(({ target }) => matches(target, cluster));
  const { overrideTargets: allowed = [{ clusterSelector: {} }] } = spec;
  const fallback = all.length > 0 ? all.map(({ target }) => target) : [{ clusterGroup: 'default' }];
  if (!(allowed.length > 0 ? allowed : fallback).some((target) => matches(target, cluster))) return undefined;
  const chosen = spec.targetCustomizationMode === 'AllMatches' ? matching : matching.slice(0, 1);
  return chosen.some(({ target }) => target.doNotDeploy) ? undefined : chosen;
}
