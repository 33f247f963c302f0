const RESULTS_KEPT = 16;

/**
 * A pure function that remembers its results for as long as its first argument lives. The others are compared with `===`.
 * Similar clusters share most rendered objects, so a fleet then pays for each only once.
 */
export function remembering<Key extends object, Rest extends readonly unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const known = new WeakMap<Key, { readonly rest: Rest; readonly result: Result }[]>();
  return (key, ...rest) => {
    const earlier = known.get(key) ?? [];
    const found = earlier.find((one) => one.rest.every((value, index) => value === rest[index]));
    if (found) return found.result;
    const result = compute(key, ...rest);
    known.set(key, [{ rest, result }, ...earlier.slice(0, RESULTS_KEPT - 1)]);
    return result;
  };
}
