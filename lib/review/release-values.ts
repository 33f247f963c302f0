import { deepMerge, isJsonObject, type JsonObject, type JsonValue, listAt, mapAt, stringAt } from '../base/json';
import { withValue } from '../base/with-value';
import type { ClusterTree } from '../engines/cluster-tree';
import { parseAsHelm } from '../engines/parse-objects';
import { VALUE_PLACEHOLDER } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import { textsOf } from './objects';

export interface ReleaseValues {
  readonly values: JsonObject;
  /** The `valuesFrom` objects whose content the tree does not show, as `Secret name`. */
  readonly unseen: readonly string[];
}

/** A HelmRelease's values as Flux merges them: `valuesFrom` in order, then `values`. Without `openSecrets`, every Secret is unseen. */
export function valuesOf(release: KubernetesObject, tree: ClusterTree, openSecrets: boolean): ReleaseValues {
  const documents: JsonObject[] = [];
  const leaves: [path: string, value: JsonValue][] = [];
  const unseen: string[] = [];
  for (const entry of listAt(release, 'spec', 'valuesFrom').filter(isJsonObject)) {
    const origin = `${entry.kind} ${entry.name}`;
    const text = openSecrets || entry.kind !== 'Secret' ? textFor(entry, release, tree) : undefined;
    const targetPath = stringAt(entry, 'targetPath');
    if (text === undefined) unseen.push(origin);
    if (targetPath)
      leaves.push([targetPath, text === undefined ? VALUE_PLACEHOLDER : entry.literal ? text : typed(text)]);
    else if (text !== undefined) documents.push(...parseAsHelm(text, origin).filter(isJsonObject));
    else documents.push(outlineOf(entry, release, tree));
  }
  const merged = deepMerge(...documents, mapAt(release, 'spec', 'values'));
  const values = leaves.reduce<JsonValue>((root, [path, value]) => withValue(root, stepsOf(path), value), merged);
  return { values: values as JsonObject, unseen };
}

function outlineOf({ kind, name }: JsonObject, { metadata }: KubernetesObject, { inventory }: ClusterTree): JsonObject {
  const record = inventory.secrets.find((one) => one.name === name && one.namespace === metadata.namespace);
  return (kind === 'Secret' && record?.outline) || {};
}

function textFor(entry: JsonObject, release: KubernetesObject, tree: ClusterTree): string | undefined {
  const holder = tree.units
    .flatMap((unit) => unit.objects)
    .find(
      ({ object: { kind, metadata } }) =>
        kind === entry.kind && metadata.name === entry.name && metadata.namespace === release.metadata.namespace,
    )?.object;
  return holder && !holder.sops ? textsOf(holder)[stringAt(entry, 'valuesKey') ?? 'values.yaml'] : undefined;
}

function stepsOf(targetPath: string): (string | number)[] {
  return [...targetPath.matchAll(/\[(\d{1,5})\]|(?:\\.|[^.[\\])+/g)].map(([text, index]) =>
    index === undefined ? text.replace(/\\(.)/g, '$1') : Number(index),
  );
}

/** Flux reads a `targetPath` value as `helm --set` would. */
function typed(text: string): JsonValue {
  if (/^(["']).*\1$/s.test(text)) return text.slice(1, -1);
  if (/^\{.*\}$/s.test(text)) return text.slice(1, -1).split(',').map(typed);
  return /^(true|false|null|0|-?[1-9]\d*)$/.test(text) ? (JSON.parse(text) as JsonValue) : text;
}
