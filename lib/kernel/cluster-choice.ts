import { ConfigError } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import type { Inventory } from './inventory';
import type { StringMap } from './kubernetes';
import { parseSelector, selects } from './selectors';

/** `--cluster` and `--selector`. With both, a cluster must pass both. */
export interface ClusterChoice {
  readonly clusters?: readonly string[];
  readonly selector?: string;
}

/** The chosen names. Throws a `ConfigError` for a name that is not among `all`, and if the selector leaves none. */
export function chooseClusters(
  all: readonly string[],
  { clusters, selector }: ClusterChoice,
  labelsOf: (name: string) => StringMap | undefined,
): string[] {
  const unknown = clusters?.filter((name) => !all.includes(name)) ?? [];
  if (unknown.length > 0) {
    throw new ConfigError(
      unknown.map((name) => ({
        severity: 'error',
        message: `there is no cluster ${JSON.stringify(name)}`,
        fix: didYouMean(name, all),
      })),
    );
  }
  const named = all.filter((name) => clusters?.includes(name) ?? true);
  if (selector === undefined) return named;
  const wanted = parseSelector(selector);
  const chosen = named.filter((name) => selects(wanted, labelsOf(name) ?? {}));
  if (chosen.length > 0) return chosen;
  throw new ConfigError([
    { severity: 'error', message: `no cluster matches the selector ${JSON.stringify(selector)}` },
  ]);
}

/** The same among the clusters of a tree, those that a hub drives included. */
export function chooseInTree(inventories: readonly Inventory[], choice: ClusterChoice): Set<string> {
  const labels = new Map(
    inventories.flatMap(({ cluster, labels: own, members = [], memberLabels }) => [
      [cluster, own] as const,
      ...members.map((name) => [name, memberLabels?.[name]] as const),
    ]),
  );
  return new Set(chooseClusters([...labels.keys()], choice, (name) => labels.get(name)));
}
