import type { Diagnostic } from '../base/diagnostics';
import { valuesByKey } from '../base/sorting';
import type { Inventory } from '../kernel/inventory';
import { declaredImages, type ImageUse, imagesOf } from './cluster-images';
import { chosenClusters, eachCluster, type ReviewOptions } from './each-cluster';
import { unrendered } from './final-objects';

export interface MirroredImage {
  readonly source: string;
  /** Absent for an image that is not moved to a mirror. */
  readonly mirrored?: string;
  readonly clusters: readonly string[];
}

export interface MirroredChart {
  readonly repository: string;
  readonly name: string;
  /** Absent for a release that follows the newest. */
  readonly version?: string;
  readonly clusters: readonly string[];
}

export interface MirrorContent {
  readonly images: readonly MirroredImage[];
  readonly charts: readonly MirroredChart[];
  /** With an error, the images are incomplete. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What a mirror must hold for a tree: each image and chart once, sorted. Without `render`, the images are the inventory's. */
export async function mirrorContent(root: string, options: ReviewOptions, render: boolean): Promise<MirrorContent> {
  const inventories = chosenClusters(root, options).map(({ inventory }) => inventory);
  const { results, broken } = render
    ? await eachCluster(root, options, (cluster) => {
        const uses = imagesOf(cluster);
        return { uses, diagnostics: [...unrendered(cluster), ...unknownSources(uses, cluster.tree.inventory)] };
      })
    : { results: inventories.map((inventory) => ({ uses: declaredImages(inventory), diagnostics: [] })), broken: [] };
  const isWanted = ({ cluster }: { cluster: string }): boolean => options.clusters?.includes(cluster) ?? true;
  return {
    images: grouped(
      results.flatMap(({ uses }) => uses).filter(isWanted),
      ({ source, mirrored }) => `${source} ${mirrored}`,
    ),
    charts: grouped(
      inventories.flatMap(chartsOf).filter(isWanted),
      (one) => `${one.name} ${one.version} ${one.repository}`,
    ),
    diagnostics: [...broken, ...results.flatMap(({ diagnostics }) => diagnostics)],
  };
}

function chartsOf({ cluster, releases }: Inventory): (Omit<MirroredChart, 'clusters'> & { cluster: string })[] {
  return releases.flatMap(({ repository, chart: name, version, member }) =>
    repository ? [{ repository, name, version, cluster: member?.name ?? cluster }] : [],
  );
}

/** A value that moves all of a chart's images also moves one that synth never heard of. */
function unknownSources(uses: readonly ImageUse[], { imageMirrors = [] }: Inventory): Diagnostic[] {
  return uses
    .filter(({ source, mirrored }) => !mirrored && imageMirrors.some((mirror) => source.startsWith(`${mirror}/`)))
    .map(({ source, cluster }) => ({
      severity: 'warning',
      cluster,
      message: `${source} is pulled from the mirror, and the tree does not say where it is published`,
      fix: 'copy it there yourself',
    }));
}

function grouped<T extends { readonly cluster: string }>(
  uses: readonly T[],
  keyOf: (use: T) => string,
): (Omit<T, 'cluster'> & { clusters: string[] })[] {
  const groups = new Map<string, { use: T; clusters: Set<string> }>();
  for (const use of uses) {
    const group = groups.get(keyOf(use)) ?? { use, clusters: new Set<string>() };
    groups.set(keyOf(use), group);
    group.clusters.add(use.cluster);
  }
  return valuesByKey(groups).map(({ use: { cluster: _, ...item }, clusters }) => ({
    ...item,
    clusters: [...clusters].sort(),
  }));
}
