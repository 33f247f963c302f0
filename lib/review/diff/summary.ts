import { shellCommand } from '../../base/shell';
import { ANY, type Change, causeKey, type Grouped, type TreeDiff } from './model';
import { counted, showChange, showClusters } from './show';

/** How many lines one subject gets before the rest are counted. */
const LINES_PER_SUBJECT = 5;
/** How many lines a change's effects get at least. */
const FEWEST_EFFECTS = 4;

/** The text of a diff, for the terminal and Markdown to lay out. Any of it may be users' text. */
export interface Summary {
  readonly headline: string;
  /** What a change does to a chart's objects is indented below it. */
  readonly changes: readonly string[];
  readonly unrendered: readonly string[];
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
export function summarize({ clusters, changes: all, destructive, unrendered }: TreeDiff, lines: number): Summary {
  const causes = new Set(all.map(causeKey));
  const isEffect = ({ causedBy }: Change): boolean => causedBy !== undefined && causes.has(causedBy);
  const [changes, effects] = [all.filter((one) => !isEffect(one)), all.filter(isEffect)];
  const shown = Number.isFinite(lines) && changes.length > lines ? spread(changes).slice(0, lines) : changes;
  const below = shown.map((change) => effectLines(change, effects));
  const room = Math.max(FEWEST_EFFECTS, (lines - shown.length) / below.filter((own) => own.length > 0).length);
  const touched = new Set([...changes, ...destructive, ...unrendered].flatMap((one) => one.clusters)).size;
  const open = destructive.filter(({ allowed }) => !allowed).length;
  const gate = destructive.length > 0 ? `; ${destructive.length} destructive, ${open} not acknowledged` : '';
  const blind = unrendered.length > 0 ? `; ${counted(unrendered.length, 'release')} not rendered` : '';
  return {
    headline:
      touched === 0
        ? `No changes on ${counted(clusters, 'cluster')}.`
        : `${counted(changes.length, 'change')} on ${touched} of ${counted(clusters, 'cluster')}${gate}${blind}.`,
    changes: shown.flatMap((change, index) => [
      `${showClusters(change.clusters)}: ${showChange(change)}`,
      ...cut(below[index] ?? [], room).map((line) => `    ${line}`),
    ]),
    omitted: shown.length < changes.length ? more(changes.length - shown.length) : undefined,
    unrendered: unrendered.map((one) => `${showClusters(one.clusters)}: release ${one.release}: ${one.reason}`),
    destructive: destructive.map(({ clusters: names, unit, change, consequence, cleanUp, allowed }) => ({
      clusters: showClusters(names),
      text: change,
      consequence,
      cleanUp,
      option: allowed ? undefined : optionFor(names, unit),
    })),
  };
}

/** The effects of a change on its own clusters, restarts and removals first. Each names its clusters if they are fewer. */
function effectLines(cause: Grouped<Change>, effects: readonly Grouped<Change>[]): string[] {
  const own = effects.filter(({ causedBy }) => causedBy === causeKey(cause));
  const where = new Set(own.length > 0 ? cause.clusters : []);
  const rank = ({ restarts, fate }: Change): number => (restarts || fate ? 0 : 1);
  return own
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((effect) => {
      const clusters = effect.clusters.filter((name) => where.has(name));
      if (clusters.length === 0) return [];
      return (clusters.length < where.size ? `${showClusters(clusters)}: ` : '') + showChange(effect);
    });
}

function cut(lines: readonly string[], room: number): readonly string[] {
  const kept = Math.floor(room) - 1;
  return lines.length > room ? [...lines.slice(0, kept), more(lines.length - kept)] : lines;
}

function more(count: number): string {
  return `and ${count} more, which --all shows`;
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
