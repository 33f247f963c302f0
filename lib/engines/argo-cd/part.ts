import type { JsonObject } from '../../base/json';
import type { StringMap } from '../../kernel/kubernetes';
import type { FileSet } from '../../kernel/model';

/** What one Application installs: a unit's manifests, or one of its releases. */
export interface Part {
  /** The end of the Application's name. */
  readonly id: string;
  /** Below the cluster's folder. */
  readonly folder: string;
  readonly files: FileSet;
  /** A local chart's folder, from `folder`. */
  readonly alsoReads?: string;
  readonly pullsChart?: boolean;
  /** Where objects go that name no namespace. */
  readonly namespace: string;
  /** It is left running when it leaves the tree. */
  readonly kept: boolean;
  readonly paused?: boolean;
  /** As a Go duration. */
  readonly timeout?: string;
  readonly prunes: boolean;
  readonly selfHeals: boolean;
  readonly syncOptions: readonly string[];
  readonly ignoreDifferences: readonly JsonObject[];
  /** A release's address, and those of the releases that it waits for. */
  readonly release?: { readonly address: string; readonly dependsOn: readonly string[] };
  readonly annotations?: StringMap;
}

/** Reports something that Argo CD cannot deliver, with the way out. */
export type Refuse = (what: string, fix: string) => void;

/** Refuses each field of a map that is set, and is not among the known ones. */
export function refuseOthers(fields: JsonObject, known: readonly string[], prefix: string, refuse: Refuse): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value && !known.includes(key)) refuse(`has no equivalent of ${prefix}.${key}`, 'remove it');
  }
}
