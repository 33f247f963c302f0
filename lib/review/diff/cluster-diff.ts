import type { ClusterTree } from '../../engines/cluster-tree';
import { engineOf } from '../../engines/engines';
import type { Renderer } from '../renderer';
import { accessChanges } from './access';
import { withCascades } from './cascade';
import { causesOf } from './causes';
import { changesOf } from './changes';
import { chartDepartures, homesOf, withMovesIntoCharts } from './chart-departures';
import { effectsOf, renderedChanges } from './effects';
import { clusterLoss, destructionsOf } from './gate';
import type { Change, Destruction, Unrendered } from './model';
import { objectChanges } from './objects';
import { renderPairs } from './release-renders';
import { changedReleases } from './releases';

export interface ClusterDiff {
  readonly changes: readonly Change[];
  readonly destructions: readonly Destruction[];
  readonly unrendered: readonly Unrendered[];
}

/** Compares two versions of a cluster. Without a renderer, releases are compared by their values alone. */
export async function diffCluster(
  before: ClusterTree | undefined,
  after: ClusterTree | undefined,
  renderer: Renderer | undefined,
): Promise<ClusterDiff> {
  if (!before || !after) {
    const changes = [{ action: before ? 'removed' : 'added', subject: 'cluster' } as const];
    return { changes, destructions: before ? [clusterLoss(before.inventory)] : [], unrendered: [] };
  }
  const objects = objectChanges(before, after);
  const { delivery } = before.inventory;
  // When the engine changes, the old one gets no new commit, and the gate explains how to hand over.
  const predicted = delivery === after.inventory.delivery ? engineOf(delivery).predict(before, after) : [];
  const isLeft = (object: unknown): boolean => predicted.some((one) => one.object === object && one.fate === 'left');
  const { rendered, unrendered } = renderer
    ? await renderPairs(
        renderer,
        before,
        after,
        changedReleases(before, after).filter((pair) => pair.after || !isLeft(pair.before?.object)),
      )
    : { rendered: [], unrendered: [] };
  const departures = withCascades(withMovesIntoCharts(predicted, rendered));
  const homes = rendered.length > 0 ? homesOf(after, rendered) : new Map();
  const releases = rendered.map((pair) => ({
    pair,
    objects: renderedChanges(pair),
    departures: withCascades(chartDepartures(pair, departures, homes, !engineOf(delivery).can.installsWithHelm)),
  }));
  const lines = changesOf(before, after, objects, departures);
  const effects = await Promise.all(
    releases.map(async ({ pair, ...inside }) => {
      const isSame = !renderer || inside.objects.length + inside.departures.length === 0;
      return isSame
        ? []
        : effectsOf(pair, inside.objects, inside.departures, await causesOf(renderer, after, pair), lines);
    }),
  );
  const destructions = [
    ...destructionsOf(before, after, { objects, departures }, releases),
    ...accessChanges(before.inventory, after),
  ];
  return { changes: [...lines, ...effects.flat()], destructions, unrendered };
}
