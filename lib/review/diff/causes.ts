import { type JsonValue, mapAt, settle, valueAt } from '../../base/json';
import { withValue } from '../../base/with-value';
import type { ClusterTree } from '../../engines/cluster-tree';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { Renderer } from '../renderer';
import { type ChartObjects, type RenderedPair, renderReleases } from './release-renders';
import { type FieldChange, fieldChanges, joinPath } from './values';

/** Each value beyond the first costs one more render, so past this many they share one list of objects. */
const MOST_VALUES = 8;

/** The change of a HelmRelease that made an object, or one field of it, differ. `undefined` is anything but a value. */
export type CauseOf = (identity: string, field?: FieldChange) => FieldChange | undefined;

/** Finds the causes by rendering the new chart with the old values, and then with one more of the new ones at a time. */
export async function causesOf(renderer: Renderer, tree: ClusterTree, pair: RenderedPair): Promise<CauseOf> {
  const { before, after } = pair;
  if (!before || !after) return () => undefined;
  const [old, fresh] = [before, after].map(({ object }) => mapAt(object, 'spec', 'values'));
  const changes = fieldChanges(old, fresh, ['spec', 'values']);
  if (changes.length === 0 || changes.length > MOST_VALUES) return () => changes.at(-1);
  let values: JsonValue = old ?? {};
  const drafts = changes.map(({ path }) => {
    const draft = { ...after.object, spec: { ...mapAt(after.object, 'spec'), values: settle(values) } };
    // A list is taken over whole.
    const inList = path.findIndex((step) => step.startsWith('['));
    const keys = path.slice(2, inList < 0 ? undefined : inList);
    values = withValue(values, keys, valueAt(fresh, ...keys));
    return draft;
  });
  const renders = await Promise.all(
    drafts.map(async (draft) =>
      (await renderReleases(renderer, replacing(tree, after.object, draft), [draft])).get(draft),
    ),
  );
  const causes = new Map<string, FieldChange | undefined>();
  let previous = pair.old;
  for (const [index, render] of [...renders, pair.fresh].entries()) {
    // A chart may refuse one value without the next, which then stands for both.
    if (typeof render !== 'object') continue;
    for (const key of differences(previous, render)) causes.set(key, changes[index - 1]);
    previous = render;
  }
  return (identity, field) => {
    const key = field && `${identity} ${joinPath(field.path)}`;
    return causes.get(key !== undefined && causes.has(key) ? key : identity);
  };
}

function differences(before: ChartObjects, after: ChartObjects): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((identity) => {
    const [was, is] = [before.get(identity)?.object, after.get(identity)?.object];
    const fields = was && is ? fieldChanges(was, is) : undefined;
    if (fields?.length === 0) return [];
    return [identity, ...(fields ?? []).map(({ path }) => `${identity} ${joinPath(path)}`)];
  });
}

function replacing(tree: ClusterTree, release: KubernetesObject, draft: KubernetesObject): ClusterTree {
  const units = tree.units.map((unit) => ({
    ...unit,
    objects: unit.objects.map((entry) => (entry.object === release ? { ...entry, object: draft } : entry)),
  }));
  return { ...tree, units };
}
