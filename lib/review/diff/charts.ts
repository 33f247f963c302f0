import { gtr, minVersion, validRange } from 'semver';
import type { ClusterTree } from '../../engines/cluster-tree';
import { chartOf } from '../../engines/release-chart';
import { helmNamesOf } from '../../kernel/helm/names';
import type { Destruction } from './model';
import { releasePairs } from './releases';

/** Stops at a release that keeps its name and gets an older chart, or another one. */
export function chartChanges(before: ClusterTree, after: ClusterTree): Destruction[] {
  return releasePairs(before, after).flatMap((pair): Destruction[] => {
    if (!pair.before || !pair.after) return [];
    const { unit, object } = pair.after;
    const [was, is] = [chartOf(pair.before.object, before), chartOf(object, after)];
    const { targetNamespace, releaseName } = helmNamesOf(object);
    const release = `release ${targetNamespace}/${releaseName}`;
    if (was.name !== undefined && is.name !== undefined && was.name !== is.name) {
      return [
        {
          unit,
          change: `${release} changes its chart from ${was.name} to ${is.name}`,
          consequence:
            "The old chart's workloads go, and the new chart may find no data, or take over PVCs that it cannot read.",
          cleanUp: ['Install the new chart under another release name, move the data, then remove the old release.'],
        },
      ];
    }
    if (!isDowngrade(was.version, is.version)) return [];
    return [
      {
        unit,
        change: `${release} is downgraded: chart ${is.name} ${was.version} -> ${is.version}`,
        consequence: 'An older program may refuse, or damage, data and CRDs that a newer one has written.',
        cleanUp: ["Take a backup, and check that the chart's makers support this downgrade."],
      },
    ];
  });
}

/** Whether all that the new version or range admits is older than the lowest that the old one did. */
function isDowngrade(before: string | undefined, after: string | undefined): boolean {
  if (before === undefined || after === undefined || before === after) return false;
  const [was, is] = [before, after].map((text) => validRange(text.replaceAll(',', ' '), { loose: true }));
  const lowest = was ? minVersion(was) : undefined;
  return Boolean(lowest && is && gtr(lowest, is));
}
