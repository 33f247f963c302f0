import type { Construct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import { environmentOf } from '../kernel/environment';
import type { ChartFacts } from '../kernel/helm/chart-facts';
import { ASSUMED_APIS } from '../kernel/records';

/** The switch of a component that a module can do without. */
export interface Switch {
  /**
   * `false` leaves it out, and the rest of its block is ignored.
   * @default true
   */
  readonly enabled?: boolean;
}

export function isEnabled(block: Switch | undefined): boolean {
  return block?.enabled !== false;
}

/** Warns when a component is installed, by default, on a cluster whose `apis` say that it has the API already. */
export function checkNotServed(scope: Construct, group: string, block: Switch | undefined, report: Reporter): void {
  if (block?.enabled !== undefined || !environmentOf(scope).apis?.some((api) => api.split('/')[0] === group)) return;
  report
    .at('enabled')
    .warn(
      `is not set, so it is installed, although the cluster's apis list ${group}`,
      "set it to false to use the cluster's own, or take the API out of apis",
    );
}

/** Tells `flotilla verify` that the cluster has an API of its own. A list of `apis` must still have it. */
export function assumeApi(scope: Construct, group: string): void {
  ASSUMED_APIS.add(scope, group);
}

/** What one of a chart's own switches takes away. */
export interface ChartPart {
  /** Matches `<kind> <name>`. */
  readonly objects: RegExp;
  /** @default - it has no image of its own */
  readonly images?: RegExp;
}

/** A chart's facts when some of its parts are switched off. */
export function withoutParts(facts: ChartFacts, parts: readonly ChartPart[]): ChartFacts {
  const stays = (kind: string, name: string): boolean => !parts.some(({ objects }) => objects.test(`${kind} ${name}`));
  const renders = Object.entries(facts.renders ?? {})
    .map(([kind, names = []]) => [kind, names.filter((name) => stays(kind, name))] as const)
    .filter(([, names]) => names.length > 0);
  return {
    ...facts,
    renders: facts.renders && Object.fromEntries(renders),
    aliases: facts.aliases?.filter(({ kind, name }) => stays(kind, name)),
    images: facts.images?.filter(({ image }) => !parts.some(({ images }) => images?.test(image))),
  };
}
