import type { JsonValue } from '../../base/json';
import type { Fate } from '../../engines/departure';

/** Stands for the unit in `CLUSTER/UNIT` when a whole cluster is meant, and for any name in `--allow-destroy`. */
export const ANY = '*';

/** One difference between two versions of a cluster. */
export type Change = {
  readonly action: 'added' | 'removed' | 'changed';
  /** Such as `cluster`, `unit loki`, `release monitoring/grafana` or `Ingress monitoring/grafana`. */
  readonly subject: string;
  readonly unit?: string;
  /** In the object or, for a release, in its chart values. */
  readonly field?: string;
  readonly before?: JsonValue;
  readonly after?: JsonValue;
  /** What the engine does with an object or release that leaves its place. */
  readonly fate?: Fate;
  /** The unit that takes it over. */
  readonly movesTo?: string;
  /** The command that removes what is left on the cluster. */
  readonly removal?: string;
  /** The workload's pods are replaced. */
  readonly restarts?: true;
  /** For an object inside a chart: the subject and field of the change that makes the chart render it differently. */
  readonly causedBy?: string;
};

/** How `causedBy` names a change. */
export function causeKey({ subject, field }: Pick<Change, 'subject' | 'field'>): string {
  return field === undefined ? subject : `${subject} ${field}`;
}

/** A release that changes, and whose objects the comparison lacks. */
export type Unrendered = { readonly release: string; readonly reason: string };

/** A change that loses data, leaves something running unmanaged, or cannot be made in place. */
export type Destruction = {
  readonly unit: string;
  readonly change: string;
  /** What would be lost or left running. */
  readonly consequence: string;
  readonly cleanUp: readonly string[];
};

/** What several clusters have in common. In its text, `<cluster>` stands for each one's name. */
export type Grouped<T> = T & { readonly clusters: readonly string[] };

/** The result of `flotilla diff`, and its JSON form. */
export type TreeDiff = {
  readonly formatVersion: 1;
  /** How many clusters either tree has. */
  readonly clusters: number;
  /** Those of most clusters first. */
  readonly changes: readonly Grouped<Change>[];
  readonly destructive: readonly Grouped<Destruction & { readonly allowed: boolean }>[];
  readonly unrendered: readonly Grouped<Unrendered>[];
};
