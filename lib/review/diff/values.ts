import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonValue, stringAt, valueAt } from '../../base/json';

/** One difference inside an object. An absent side means that the field came or went. */
export interface FieldChange {
  /** Keys, `[index]`, and `[name]` for an item that has one. */
  readonly path: readonly string[];
  readonly before?: JsonValue;
  readonly after?: JsonValue;
}

type Side = JsonValue | undefined;

/** The smallest parts in which two values differ. */
export function fieldChanges(before: Side, after: Side, path: readonly string[] = []): FieldChange[] {
  if (before === after) return [];
  if ([before, after].every((side) => side === undefined || isJsonObject(side))) {
    const keys = new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})]);
    if (keys.size > 0) {
      return [...keys].flatMap((key) => fieldChanges(valueAt(before, key), valueAt(after, key), [...path, key]));
    }
  }
  if (isDeepStrictEqual(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listChanges(before, after, path);
  if (typeof before === 'string' && typeof after === 'string' && `${before}${after}`.includes('\n')) {
    const [gone, come] = middles(before.split('\n'), after.split('\n'));
    return [{ path, before: gone.join('\n'), after: come.join('\n') }];
  }
  return [{ path, before, after }];
}

function listChanges(
  before: readonly JsonValue[],
  after: readonly JsonValue[],
  path: readonly string[],
): FieldChange[] {
  const [old, fresh] = [keyed(before), keyed(after)];
  if (old && fresh) {
    const changes = [...new Set([...old.keys(), ...fresh.keys()])].flatMap((key): FieldChange[] => {
      const [was, is] = [old.get(key), fresh.get(key)];
      if (was !== undefined && is !== undefined) return fieldChanges(was, is, [...path, `[${key}]`]);
      return [{ path: [...path, '[]'], before: was, after: is }];
    });
    // With none, only the order differs.
    return changes.length > 0 ? changes : [{ path, before: [...old.keys()], after: [...fresh.keys()] }];
  }
  if (before.length === after.length) {
    return before.flatMap((item, index) => fieldChanges(item, after[index], [...path, `[${index}]`]));
  }
  const [gone, come] = middles(before, after);
  return [
    ...gone.map((item) => ({ path: [...path, '[]'], before: item })),
    ...come.map((item) => ({ path: [...path, '[]'], after: item })),
  ];
}

/** The items by what tells them apart: their name, or for text the text itself. */
function keyed(items: readonly JsonValue[]): Map<string, JsonValue> | undefined {
  const map = new Map<string, JsonValue>();
  for (const item of items) {
    const key = typeof item === 'string' ? item : stringAt(item, 'name');
    if (key === undefined || map.has(key)) return undefined;
    map.set(key, item);
  }
  return map;
}

/** Two lists without what they begin and end with alike. */
function middles<T>(before: readonly T[], after: readonly T[]): [T[], T[]] {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && isDeepStrictEqual(before[head], after[head])) head++;
  let tail = 0;
  while (head + tail < most && isDeepStrictEqual(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}

export function joinPath(path: readonly string[]): string {
  return path.map((step, index) => (index === 0 || step.startsWith('[') ? step : `.${step}`)).join('');
}
