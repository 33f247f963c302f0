import { valuesByKey } from '../base/sorting';
import { clusterDirectories, readInventory } from './tree';

export interface MirroredImage {
  readonly source: string;
  /** Absent for a cluster with no mirror. */
  readonly mirrored?: string;
}

export interface MirroredChart {
  readonly repository: string;
  readonly name: string;
  /** Absent for a release that follows the newest. */
  readonly version?: string;
}

/** What a mirror must hold for a tree: each image and chart once, sorted. */
export function mirrorContent(root: string): { images: MirroredImage[]; charts: MirroredChart[] } {
  const images = new Map<string, MirroredImage>();
  const charts = new Map<string, MirroredChart>();
  for (const directory of clusterDirectories(root)) {
    const inventory = readInventory(directory);
    for (const { source, mirrored } of inventory.images) images.set(`${source} ${mirrored}`, { source, mirrored });
    for (const { repository, chart: name, version } of inventory.releases) {
      if (repository) charts.set(`${name} ${version} ${repository}`, { repository, name, version });
    }
  }
  return { images: valuesByKey(images), charts: valuesByKey(charts) };
}
