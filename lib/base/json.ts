import { Lazy } from 'cdk8s';

/** Free-form data, as YAML and JSON can hold it. */
export type JsonValue = null | boolean | number | string | readonly JsonValue[] | JsonObject;

/** A free-form map. A key set to `undefined` is absent; a key set to `null` is kept. */
export type JsonObject = { readonly [key: string]: JsonValue | undefined };

type Draft = Record<string, JsonValue | undefined>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Lazy);
}

/** Sets an own key, even `__proto__`, which plain assignment would swallow. */
export function setKey(target: Draft, key: string, value: JsonValue | undefined): void {
  if (key === '__proto__') {
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    target[key] = value;
  }
}

/** Merges as Helm does, later layers winning: maps key by key; lists, scalars and `null` replace. */
export function deepMerge(...layers: readonly (JsonObject | undefined)[]): JsonObject {
  const merged: Draft = {};
  for (const layer of layers) {
    if (layer === undefined) continue;
    for (const key of Object.keys(layer)) {
      const value = layer[key];
      if (value === undefined) continue;
      const below = Object.hasOwn(merged, key) ? merged[key] : undefined;
      setKey(merged, key, isJsonObject(below) && isJsonObject(value) ? deepMerge(below, value) : value);
    }
  }
  return merged;
}

/** A deep copy with sorted keys, lazy values computed, `undefined` keys dropped and `null` kept. */
export function settle(value: unknown): JsonValue | undefined {
  if (typeof value !== 'object' || value === null) return value as JsonValue | undefined;
  if (Array.isArray(value)) return value.map((item) => settle(item) ?? null);
  if (value instanceof Lazy) return settle(value.produce());
  const source = value as Record<string, unknown>;
  if (typeof source.resolve === 'function') return settle(source.resolve());
  if (typeof source.toJSON === 'function') return settle(source.toJSON());
  const copy: Draft = {};
  for (const key of Object.keys(source).sort()) {
    const item = settle(source[key]);
    if (item !== undefined) setKey(copy, key, item);
  }
  return copy;
}

/** A copy with every string value changed. Keys stay. */
export function mapStrings(value: JsonValue | undefined, change: (text: string) => JsonValue): JsonValue | undefined {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change) ?? null);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** The path of every value that is neither a map nor a list. */
export function leafPaths(
  value: JsonValue | undefined,
  path: readonly (string | number)[] = [],
): (readonly (string | number)[])[] {
  if (typeof value !== 'object' || value === null) return value === undefined ? [] : [path];
  return Object.entries(value).flatMap(([key, item]) =>
    leafPaths(item, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** The value under a path of map keys and list indexes, or `undefined`. */
export function valueAt(root: unknown, ...path: readonly (string | number)[]): JsonValue | undefined {
  let current = root;
  for (const step of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, step)) return undefined;
    current = (current as Record<string | number, unknown>)[step];
  }
  return current as JsonValue | undefined;
}

/** The string under a path, or `undefined` when there is none. */
export function stringAt(root: unknown, ...path: readonly (string | number)[]): string | undefined {
  const value = valueAt(root, ...path);
  return typeof value === 'string' ? value : undefined;
}

/** The list under a path; empty when there is none. */
export function listAt(root: unknown, ...path: readonly (string | number)[]): readonly JsonValue[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}

/** The map under a path; empty when there is none. */
export function mapAt(root: unknown, ...path: readonly (string | number)[]): JsonObject {
  const value = valueAt(root, ...path);
  return isJsonObject(value) ? value : {};
}

/** Every string in a value, at any depth. Keys are not included. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The JSON pointer to a field. */
export function toPointer(path: readonly (string | number)[]): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function stepsOfPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The fields that are set. An explicit `undefined` means the same as an absent field, so it must not hide a default. */
export function definedOf<T extends object>(fields: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
