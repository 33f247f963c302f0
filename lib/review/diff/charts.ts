import { gtr, validRange } from 'semver';
import type { ClusterTree } from '../../engines/cluster-tree';
import { chartOf } from '../../engines/release-chart';
import { helmNamesOf } from '../../kernel/helm/names';
import type { Destruction } from './model';
import { type PlacedRelease, releasePairs } from './releases';
import { jumpOf, lowestOf } from './upgrades';

const KEEP = 'If a default of a fleet plugin moved it, kuratorVersions: true in that plugin keeps the old chart.';

/** Stops at a release that keeps its name and gets another chart, an older one, or one that is too far ahead. */
export function chartChanges(before: ClusterTree, after: ClusterTree): Destruction[] {
  return releasePairs(before, after).flatMap((pair): Destruction[] => {
    if (!pair.before || !pair.after) return [];
    const { unit, object } = pair.after;
    const [was, is] = [publishedChartOf(pair.before, before), publishedChartOf(pair.after, after)];
    const { targetNamespace, releaseName } = helmNamesOf(object);
    const release = `release ${targetNamespace}/${releaseName}`;
    const isForeign = after.inventory.units.some(({ name, foreign }) => name === unit && foreign);
    const ifOurs = isForeign ? [] : [KEEP];
    if (isAnother(was, is)) {
      const [from, to] = [was, is].map(({ name, repository }) =>
        was.name === is.name ? `${repository}/${name}` : name,
      );
      const step = isForeign
        ? 'Install the new chart under another release name, move the data, then remove the old release.'
        : 'Back up its volumes, rewrite your own values for the new chart, and expect its load balancers to get new addresses.';
      return [
        {
          unit,
          change: `${release} changes its chart from ${from} to ${to}`,
          consequence:
            "The old chart's workloads go, and the new chart may find no data, or take over PVCs that it cannot read.",
          cleanUp: [step, ...ifOurs],
        },
      ];
    }
    const versions = `chart ${is.name} ${was.version} -> ${is.version}`;
    if (isDowngrade(was.version, is.version)) {
      return [
        {
          unit,
          change: `${release} is downgraded: ${versions}`,
          consequence: 'An older program may refuse, or damage, data and CRDs that a newer one has written.',
          cleanUp: ["Take a backup, and check that the chart's makers support this downgrade."],
        },
      ];
    }
    const jump = jumpOf(is.name, was.version, is.version);
    if (!jump) return [];
    return [
      {
        unit,
        change: `${release} skips versions: ${versions}`,
        consequence: jump.consequence,
        cleanUp: [jump.step, ...ifOurs],
      },
    ];
  });
}

interface PublishedChart {
  readonly name?: string;
  readonly version?: string;
  /** Before any mirror. */
  readonly repository?: string;
}

function publishedChartOf({ unit, object }: PlacedRelease, tree: ClusterTree): PublishedChart {
  const { name, namespace } = object.metadata;
  const record = tree.inventory.releases.find(
    (one) => one.unit === unit && one.name === name && one.namespace === namespace,
  );
  return { ...chartOf(object, tree), repository: record?.repository };
}

/** Many publishers use the same chart names. One that has only moved keeps its major version. */
function isAnother(was: PublishedChart, is: PublishedChart): boolean {
  const differs = (one: unknown, other: unknown): boolean => one !== undefined && other !== undefined && one !== other;
  return (
    differs(was.name, is.name) ||
    (differs(was.repository, is.repository) && differs(lowestOf(was.version)?.major, lowestOf(is.version)?.major))
  );
}

/** Whether all that the new version or range admits is older than the lowest that the old one did. */
function isDowngrade(before: string | undefined, after: string | undefined): boolean {
  if (after === undefined || before === after) return false;
  const [lowest, is] = [lowestOf(before), validRange(after.replaceAll(',', ' '), { loose: true })];
  return Boolean(lowest && is && gtr(lowest, is));
}
