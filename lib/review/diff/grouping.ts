import type { Grouped } from './model';

const PLACEHOLDER = '<cluster>';

interface Group<T> {
  readonly exact: string;
  readonly general: string;
  /** Whether every member is the same as the first, even with its cluster's name in it. */
  uniform: boolean;
  readonly first: T;
  readonly clusters: string[];
}

/** Gathers what is the same on several clusters, or the same but for each cluster's own name. */
export class Grouping<T extends object> {
  private readonly byText = new Map<string, Group<T>>();
  private readonly groups: Group<T>[] = [];

  add(cluster: string, items: readonly T[]): void {
    if (items.length === 0) return;
    const name = new RegExp(`(?<![a-zA-Z0-9])${cluster.replace(/[^\w-]/g, '\\$&')}(?![a-zA-Z0-9])`, 'g');
    for (const item of items) {
      const exact = JSON.stringify(item);
      const general = JSON.stringify(item, (key, value: unknown) =>
        typeof value === 'string' && !['action', 'unit', 'fate', 'movesTo', 'causedBy'].includes(key)
          ? value.replace(name, PLACEHOLDER)
          : value,
      );
      // A cluster's name may also be an ordinary word in the change, and is then not replaced.
      const same = this.byText.get(exact);
      const alike = this.byText.get(general);
      const group =
        same?.uniform && same.exact === exact
          ? same
          : alike?.general === general && !isFixed(alike)
            ? alike
            : undefined;
      if (group) {
        group.uniform &&= group.exact === exact;
        if (group.clusters.at(-1) !== cluster) group.clusters.push(cluster);
      } else {
        const fresh = { exact, general, uniform: true, first: item, clusters: [cluster] };
        this.groups.push(fresh);
        this.byText.set(exact, fresh).set(general, fresh);
      }
    }
  }

  /** Those of most clusters first, and otherwise in the order met. */
  result(): Grouped<T>[] {
    return this.groups
      .map(({ uniform, first, general, clusters }) => ({ ...(uniform ? first : (JSON.parse(general) as T)), clusters }))
      .sort((a, b) => b.clusters.length - a.clusters.length);
  }
}

/** Several clusters have confirmed that the name in its text is not a cluster's name. */
function isFixed({ uniform, clusters, exact, general }: Group<object>): boolean {
  return uniform && clusters.length > 1 && exact !== general;
}
