import { isDeepStrictEqual } from 'node:util';
import type { Reporter } from '../../base/diagnostics';
import type { JsonObject } from '../../base/json';
import { NAMESPACES_UNIT } from '../../kernel/namespaces';
import { RANCHER_FLEET_LABELS } from '../../rancher/names';
import type { Variant } from './deployment';

/** A webhook's injected certificate is enough to leave a healthy bundle Modified forever. */
const acceptedStates = ['Ready', 'Modified'];

/**
 * Fleet has one `dependsOn` for all of a bundle's clusters, and an entry that matches nothing on one blocks it forever.
 * So a bundle waits for all that any of its clusters needs, and what some lack goes into one selector, beside a bundle
 * that all have.
 */
export class Dependencies {
  private readonly clusters = new Map<string, Set<string>>();
  private readonly needs = new Map<string, string[]>();

  constructor(
    private readonly bundles: ReadonlyMap<string, readonly Variant[]>,
    /** The Bundle's name for each folder. */
    private readonly nameOf: (bundle: string) => string,
  ) {
    for (const [bundle, variants] of bundles) {
      this.clusters.set(bundle, new Set(variants.flatMap(({ clusters }) => clusters)));
      this.needs.set(bundle, [...new Set(variants.flatMap(({ deployment }) => deployment.after))].sort());
    }
  }

  dependsOn(bundle: string, report: Reporter): JsonObject[] | undefined {
    const needs = this.needs.get(bundle) ?? [];
    const everywhere = needs.filter((other) => this.onAllOf(bundle, [other]));
    const entries: JsonObject[] = everywhere.map((other) => ({ name: this.nameOf(other), acceptedStates }));
    const some = needs.filter((other) => !everywhere.includes(other));
    const lists = (this.bundles.get(bundle) ?? []).map(({ deployment }) => deployment.afterOthers ?? []);
    const others = (lists[0] ?? []).filter((entry) =>
      lists.every((list) => list.some((one) => isDeepStrictEqual(one, entry))),
    );
    // A bundle of the user's that names one which a cluster lacks waits on that cluster, as it did before.
    const mayWait = lists.some((list) => list.length > others.length);
    if (some.length > 0) {
      const names = mayWait ? some : this.withAnchor(bundle, some, everywhere, report);
      const values = names.map(this.nameOf).sort();
      const matchExpressions = [{ key: RANCHER_FLEET_LABELS.bundleName, operator: 'In', values }];
      entries.push({ selector: { matchExpressions }, acceptedStates });
    }
    entries.push(...others);
    return entries.length > 0 ? entries : undefined;
  }

  /** Adds a bundle to `some` if that is needed for each cluster to have one of them. */
  private withAnchor(bundle: string, some: string[], everywhere: readonly string[], report: Reporter): string[] {
    const anchors = [
      [],
      ...everywhere.map((other) => [other]),
      ...(bundle === NAMESPACES_UNIT ? [] : [[NAMESPACES_UNIT]]),
    ];
    const names = anchors.map((anchor) => [...some, ...anchor]).find((list) => this.onAllOf(bundle, list));
    if (!names) {
      report.error(
        `waits for ${some.join(', ')} on some clusters and for nothing on others, which Rancher Fleet cannot express`,
        'have it wait for a unit that all of them have',
      );
    }
    return names ?? some;
  }

  /** Each cluster's own order is sound, but two clusters may need opposite ones. */
  checkCycles(report: Reporter): void {
    const shapes = new Map<string, string>();
    for (const cluster of new Set([...this.clusters.values()].flatMap((names) => [...names]))) {
      shapes.set([...this.clusters].flatMap(([bundle, names]) => (names.has(cluster) ? bundle : [])).join(), cluster);
    }
    for (const [shape, cluster] of shapes) {
      const cycle = this.cycleAmong(new Set(shape.split(',')));
      if (!cycle) continue;
      report.error(
        `Rancher Fleet has one order of bundles for all clusters, and on ${cluster} that would be ${cycle.join(' -> ')}`,
        'give these units the same order on every cluster',
      );
      return;
    }
  }

  private cycleAmong(unseen: Set<string>): string[] | undefined {
    const visit = (bundle: string, path: readonly string[]): string[] | undefined => {
      if (path.includes(bundle)) return [...path.slice(path.indexOf(bundle)), bundle];
      if (!unseen.delete(bundle)) return undefined;
      return (this.needs.get(bundle) ?? []).map((other) => visit(other, [...path, bundle])).find(Boolean);
    };
    return [...unseen].map((bundle) => visit(bundle, [])).find(Boolean);
  }

  /** Whether every cluster that gets a bundle also gets at least one of the given others. */
  private onAllOf(bundle: string, others: readonly string[]): boolean {
    return [...(this.clusters.get(bundle) ?? [])].every((cluster) =>
      others.some((other) => this.clusters.get(other)?.has(cluster)),
    );
  }
}
