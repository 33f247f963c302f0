import { isJsonObject, type JsonValue } from './json';

/** A copy with a value set at a path, or removed when it is `undefined`. */
export function withValue(
  root: JsonValue | undefined,
  [step, ...rest]: readonly (string | number)[],
  value: JsonValue | undefined,
): JsonValue {
  if (step === undefined) return value as JsonValue;
  if (typeof step === 'string' && !(Array.isArray(root) && /^\d+$/.test(step))) {
    const map = isJsonObject(root) ? root : {};
    return { ...map, [step]: withValue(map[step], rest, value) };
  }
  const list: JsonValue[] = Array.isArray(root) ? [...root] : [];
  list[Number(step)] = withValue(list[Number(step)], rest, value);
  return Array.from(list, (item) => item ?? null);
}
