import { didYouMean, type Reporter } from '../addon';
import type { RolloutPlan } from '../rancher/rollout-plan';
import { afterFleet } from './advice';
import type { BundleSpec } from './props';
import { planRollout, type RolloutTarget } from './rollout';
import { allTargetsOf, customizationsFor, DISPLAY_NAME_LABEL, matches } from './targeting';

/** Runs the checks that need every cluster, and returns the bundle's rollout plan if it has a strategy. */
export function surveyBundle(
  name: string,
  spec: BundleSpec,
  clusters: readonly RolloutTarget[],
  report: Reporter,
  gets = (cluster: RolloutTarget): boolean => customizationsFor(spec, cluster) !== undefined,
): RolloutPlan | undefined {
  for (const { target, path } of allTargetsOf(spec)) {
    const { clusterName, clusterGroup } = target;
    if (clusterName && !clusters.some((cluster) => matches({ clusterName }, cluster))) {
      const names = clusters.flatMap((cluster) => [cluster.name, cluster.labels[DISPLAY_NAME_LABEL] ?? cluster.name]);
      report.at(...path, 'clusterName').warn(`no cluster is named "${clusterName}"`, didYouMean(clusterName, names));
    }
    if (clusterGroup && !clusters.some((cluster) => matches({ clusterGroup }, cluster))) {
      const names = clusters.flatMap(({ groups = {} }) => Object.keys(groups));
      const at = report.at(...path, 'clusterGroup');
      at.warn(`no cluster is in a group "${clusterGroup}"`, didYouMean(clusterGroup, names));
    }
  }
  const { targets = [], rolloutStrategy } = spec;
  if (!clusters.some(gets)) report.warn(`bundle ${name} goes to no cluster`);
  const stray = targets.length > 0 && clusters.find((one) => !targets.some((to) => matches(to, one)) && gets(one));
  if (stray) {
    report
      .at('targets')
      .warn(`only customizes, so ${stray.id} gets the bundle too`, afterFleet('restrict it with overrideTargets'));
  }
  return rolloutStrategy && planRollout(name, rolloutStrategy, clusters.filter(gets), report.at('rolloutStrategy'));
}
