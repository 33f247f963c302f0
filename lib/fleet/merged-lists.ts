import { type FieldPath, formatPath } from '../base/diagnostics';
import { type JsonValue, stringAt } from '../base/json';

/** Finds the item of the earlier layers that a layer's item changes. With -1 the item is added at the end. */
type Matcher = (earlier: readonly JsonValue[], item: JsonValue) => number;

/** Helm tells releases apart by namespace and name. A layer may leave the namespace out while the name is unique. */
const byName: Matcher = (earlier, item) => {
  const [name, namespace] = [stringAt(item, 'name'), stringAt(item, 'namespace')];
  const [match, another] = earlier.filter(
    (one) => stringAt(one, 'name') === name && (namespace === undefined || stringAt(one, 'namespace') === namespace),
  );
  return name === undefined || match === undefined || another !== undefined ? -1 : earlier.indexOf(match);
};

const append: Matcher = () => -1;

/** The lists that layers merge. Every other list is replaced. */
const MATCHERS = new Map([
  ['plugins.helm.repositories', byName],
  ['plugins.helm.releases', byName],
  // Later entries win in both, so a release's values merge as those of a module do.
  ['plugins.helm.releases[0].values', append],
  ['plugins.helm.releases[0].set', append],
]);

function matcherAt(path: FieldPath): Matcher | undefined {
  if (path[1] !== 'helm') return undefined;
  return MATCHERS.get(formatPath(path.map((step) => (typeof step === 'number' ? 0 : step))));
}

export function isMergedList(path: FieldPath): boolean {
  return matcherAt(path) !== undefined;
}

/** The index that each item of a layer's list has in the merged list. */
export function mergedIndexes(path: FieldPath, earlier: readonly JsonValue[], items: readonly JsonValue[]): number[] {
  const indexes: number[] = [];
  let end = earlier.length;
  for (const item of items) {
    const index = matcherAt(path)?.(earlier, item) ?? -1;
    // An item that one layer lists twice stays twice, so that it is reported.
    indexes.push(index < 0 || indexes.includes(index) ? end++ : index);
  }
  return indexes;
}
