import { isError, type Reporter, SILENT } from '../base/diagnostics';
import { surveyBundle } from '../bundles/across-clusters';
import { checkBundle } from '../bundles/checks';
import type { RolloutTarget } from '../bundles/rollout';
import { customizationsFor } from '../bundles/targeting';
import type { ClusterChartProps } from '../cluster/props';
import type { StringMap } from '../kernel/kubernetes';
import { selects } from '../kernel/selectors';
import { validateProps } from '../kernel/validation';
import type { MemberGroup } from '../rancher/records';
import type { RolloutPlan } from '../rancher/rollout-plan';
import type { FleetCluster, FleetProps } from './props';

/** The labels of each group that selects a cluster, by the group's name. */
export function groupsOf({ groups = [] }: FleetProps, labels: StringMap = {}): Record<string, StringMap> {
  const own = groups.filter(({ selector }) => selects(selector, labels));
  return Object.fromEntries(own.map((group) => [group.name, group.labels ?? {}]));
}

export function memberGroups({ groups = [], clusters }: FleetProps): MemberGroup[] {
  return groups.map(({ name, labels, selector }) => ({
    name,
    labels,
    members: clusters.flatMap((cluster) => (selects(selector, cluster.labels ?? {}) ? cluster.name : [])),
  }));
}

/** Only errors: each cluster reports the warnings for the bundle after its layers are merged. */
export function checkFleetBundles({ bundles = {} }: FleetProps, report: Reporter): void {
  const errors = report.into((diagnostic) => isError(diagnostic) && report.forward(diagnostic));
  for (const [name, bundle] of Object.entries(bundles)) if (bundle) checkBundle(bundle, errors.at(name));
}

/**
 * Reports targets that match no cluster, and returns the rollout plans. Targets are matched after layers are merged.
 */
export function surveyFleetBundles(
  { bundles, clusters }: FleetProps,
  propsOf: (member: FleetCluster) => ClusterChartProps,
  report: Reporter,
): RolloutPlan[] {
  if (!bundles) return [];
  const gotten = new Map<RolloutTarget, Set<string>>();
  for (const member of clusters) {
    const { bundles: own = {}, bundleContext, labels = {} } = propsOf(member);
    // A layer's mistakes are reported when its cluster is built.
    if (!validateProps('ClusterChartProps', { bundles: own, bundleContext }, SILENT)) return [];
    const cluster = { ...bundleContext, id: member.name, name: bundleContext?.name ?? member.name, labels };
    const names = Object.entries(own).flatMap(([name, bundle]) => (customizationsFor(bundle, cluster) ? [name] : []));
    gotten.set(cluster, new Set(names));
  }
  return Object.entries(bundles).flatMap(([key, bundle]) => {
    const gets = (cluster: RolloutTarget): boolean => gotten.get(cluster)?.has(key) ?? false;
    return (bundle && surveyBundle(bundle.name ?? key, bundle, [...gotten.keys()], report.at(key), gets)) ?? [];
  });
}
