import { shellCommand } from '../../base/shell';
import { ANY, type Change, type Grouped, type TreeDiff } from './model';
import { counted, showChange, showClusters } from './show';

/** How many lines one subject gets before the rest are counted. */
const LINES_PER_SUBJECT = 5;

/** The text of a diff, for the terminal and Markdown to lay out. Any of it may be users' text. */
export interface Summary {
  readonly headline: string;
  readonly changes: readonly { readonly clusters: string; readonly text: string }[];
  /** Says what was left out, if anything was. */
  readonly omitted?: string;
  readonly destructive: readonly {
    readonly clusters: string;
    readonly text: string;
    readonly consequence: string;
    readonly cleanUp: readonly string[];
    /** The option that acknowledges it; absent once it is given. */
    readonly option?: string;
  }[];
}

/** `lines` limits the ordinary changes. Destructive ones are never left out. */
export function summarize({ clusters, changes, destructive }: TreeDiff, lines: number): Summary {
  const shown = Number.isFinite(lines) && changes.length > lines ? spread(changes).slice(0, lines) : changes;
  const touched = new Set([...changes, ...destructive].flatMap((one) => one.clusters)).size;
  const open = destructive.filter(({ allowed }) => !allowed).length;
  const gate = destructive.length > 0 ? `; ${destructive.length} destructive, ${open} not acknowledged` : '';
  return {
    headline:
      touched === 0
        ? `No changes on ${counted(clusters, 'cluster')}.`
        : `${counted(changes.length, 'change')} on ${touched} of ${counted(clusters, 'cluster')}${gate}.`,
    changes: shown.map((change) => ({ clusters: showClusters(change.clusters), text: showChange(change) })),
    omitted: shown.length < changes.length ? `and ${changes.length - shown.length} more, which --all shows` : undefined,
    destructive: destructive.map(({ clusters: names, unit, change, consequence, cleanUp, allowed }) => ({
      clusters: showClusters(names),
      text: change,
      consequence,
      cleanUp,
      option: allowed ? undefined : optionFor(names, unit),
    })),
  };
}

/** Keeps one object with hundreds of changes from crowding out all the others. */
function spread(changes: readonly Grouped<Change>[]): Grouped<Change>[] {
  const counts = new Map<string, number>();
  return changes.filter(({ subject }) => {
    counts.set(subject, (counts.get(subject) ?? 0) + 1);
    return (counts.get(subject) ?? 0) <= LINES_PER_SUBJECT;
  });
}

function optionFor(clusters: readonly string[], unit: string): string {
  // Clusters that go away are always named one by one.
  const named = clusters.length > 3 && unit !== ANY ? [ANY] : clusters;
  return named.map((cluster) => `--allow-destroy ${shellCommand(`${cluster}/${unit}`)}`).join(' ');
}
