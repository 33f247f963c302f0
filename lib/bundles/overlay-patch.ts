import {
  groupOf,
  isBuiltInGroup,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type KubernetesObject,
  stringAt,
  valueAt,
} from '../addon';
import { applyJsonPatch, toJsonPatch } from '../patches/json-patch';
import { type MergeRules, mergeRulesOf } from '../patches/merge-keys';
import { PatchError } from '../patches/patch-error';
import { strategicMerge } from '../patches/strategic-merge';

/** Applies a `_patch` file: a list as a JSON patch, a map as kubectl merges it into that kind. Throws a `PatchError`. */
export function applyOverlayPatch(base: JsonValue, patch: JsonValue): JsonValue {
  if (Array.isArray(patch)) return applyJsonPatch(base, toJsonPatch(patch));
  if (!isJsonObject(patch)) throw new PatchError('a patch must be a map, or a list of operations');
  const object = base as KubernetesObject;
  const group = stringAt(base, 'apiVersion') && isJsonObject(object.metadata) ? groupOf(object) : undefined;
  if (group === undefined || !isBuiltInGroup(group) || /^apiextensions\.|\.fluxcd\.io$/.test(group)) {
    return mergePatch(base, patch);
  }
  const merged = strategicMerge(object, patch, { allowNameChange: true, allowKindChange: true });
  if (!merged) return {};
  const identity = { apiVersion: patch.apiVersion, metadata: { namespace: valueAt(patch, 'metadata', 'namespace') } };
  return mergePatch(inKubectlOrder(merged, base, patch, mergeRulesOf(object)), identity);
}

/** RFC 7386. */
function mergePatch(base: JsonValue | undefined, patch: JsonValue): JsonValue {
  if (!isJsonObject(patch)) return patch;
  const merged = new Map(Object.entries(isJsonObject(base) ? base : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else if (value !== undefined) merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** kustomize puts patched items first, and kubectl leaves them in place. Order counts for init containers and `env`. */
function inKubectlOrder(merged: JsonValue, base: unknown, patch: unknown, rules: MergeRules): JsonValue {
  const inMap = (map: JsonObject, from: unknown, by: unknown): JsonObject => {
    const fields = Object.entries(rules.fields ?? {}).flatMap(([field, below]) => {
      const value = map[field];
      return value ? [[field, inKubectlOrder(value, valueAt(from, field), valueAt(by, field), below)]] : [];
    });
    return { ...map, ...Object.fromEntries(fields) };
  };
  if (isJsonObject(merged)) return inMap(merged, base, patch);
  const key = rules.keys?.[0];
  if (!key || !Array.isArray(merged) || !Array.isArray(base) || !Array.isArray(patch)) return merged;
  const placeIn = (list: readonly unknown[], item: unknown): number =>
    list.findIndex((other) => valueAt(other, key) === valueAt(item, key));
  const untouched = merged.filter((item) => placeIn(patch, item) < 0);
  const touched = merged
    .filter((item) => placeIn(patch, item) >= 0)
    .sort((a, b) => placeIn(patch, a) - placeIn(patch, b));
  const ordered = touched.flatMap((item) => {
    const earlier = untouched.filter((other) => placeIn(base, other) < placeIn(base, item));
    return [
      ...untouched.splice(0, earlier.length),
      inMap(item, base[placeIn(base, item)], patch[placeIn(patch, item)]),
    ];
  });
  return [...ordered, ...untouched];
}
