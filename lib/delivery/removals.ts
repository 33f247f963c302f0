import { existsSync } from 'node:fs';
import type { Diagnostic } from '../base/diagnostics';

/** What a run is about to take out of the tree. */
export interface Removals {
  readonly outdir: string;
  /** From the output folder. */
  readonly paths: readonly string[];
  /** The clusters of the new tree, those that a hub drives included. */
  readonly clusters: ReadonlySet<string>;
  /** The folder of sealed Secrets that the run read. */
  readonly sealed: string;
  readonly strict: boolean;
}

const INVENTORY = /^(?:clusters\/)?([^/]+)\/inventory\.json$/;
const SEALED_FILE = /^([^/]+)\/units\/[^/]+\/[^/]+\.sops\.yaml$/;

/** Reports removals that a forgotten argument may have caused by accident. */
export function checkRemovals({ outdir, paths, clusters, sealed, strict }: Removals): Diagnostic[] {
  const clustersIn = (pattern: RegExp): string[] => [
    ...new Set(paths.flatMap((path) => pattern.exec(path)?.[1] ?? [])),
  ];
  const dropped = clustersIn(INVENTORY).filter((cluster) => !clusters.has(cluster));
  const unsealed = existsSync(sealed) ? [] : clustersIn(SEALED_FILE).filter((cluster) => clusters.has(cluster));
  return [
    ...dropped.map(
      (cluster): Diagnostic => ({
        severity: strict ? 'error' : 'warning',
        cluster,
        message: `is no longer in the input, and so ${strict ? 'would be' : 'is'} removed from ${outdir}`,
        fix: `to keep it, name every input, or choose clusters with --cluster${strict ? '; to remove it, run once without --strict' : ''}`,
      }),
    ),
    ...unsealed.map(
      (cluster): Diagnostic => ({
        severity: 'error',
        cluster,
        message: `its sealed Secrets would leave ${outdir}, because the folder ${sealed} does not exist`,
        fix: 'name their folder with --sealed; to remove them all, make it an empty folder',
      }),
    ),
  ];
}
