import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonObject, type JsonValue, setKey, toPointer, valueAt } from '../../base/json';

/**
 * What some values have in common, at any depth. No one of them is taken as the base, so a change on one cluster leaves
 * the others' files as they are. `intoLists` is for JSON patches, which unlike Fleet's merge can reach into a list.
 */
export function commonPart(all: readonly (JsonValue | undefined)[], intoLists = false): JsonValue | undefined {
  const [first] = all;
  if (all.every(isJsonObject)) {
    const common: Record<string, JsonValue | undefined> = {};
    for (const key of Object.keys(first as JsonObject)) {
      const part = commonPart(
        all.map((one) => valueAt(one, key)),
        intoLists,
      );
      if (part !== undefined) setKey(common, key, part);
    }
    return common;
  }
  if (all.every((one) => isDeepStrictEqual(one, first))) return first;
  if (!intoLists || !Array.isArray(first) || !all.every((one) => Array.isArray(one) && one.length === first.length)) {
    return undefined;
  }
  const items = first.map((_, index) =>
    commonPart(
      all.map((one) => valueAt(one, index)),
      true,
    ),
  );
  return items.includes(undefined) ? undefined : (items as JsonValue[]);
}

/** What has to be merged into a common part to give the whole. */
export function remainder(whole: JsonObject, common: JsonObject): JsonObject | undefined {
  const entries = Object.entries(whole).flatMap(([key, value]) => {
    const shared = valueAt(common, key);
    const rest =
      shared === undefined ? value : isJsonObject(value) ? remainder(value, shared as JsonObject) : undefined;
    return rest === undefined ? [] : [[key, rest] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The JSON patch that makes the whole of a common part. */
export function additions(whole: JsonValue, common: JsonValue, path: readonly string[] = []): JsonObject[] {
  if (typeof whole !== 'object' || whole === null) return [];
  return Object.entries(whole as JsonObject).flatMap(([key, value = null]) => {
    const shared = valueAt(common, key);
    return shared === undefined
      ? [{ op: 'add', path: toPointer([...path, key]), value }]
      : additions(value, shared, [...path, key]);
  });
}
