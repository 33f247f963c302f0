import {
  asDict,
  asInt,
  asList,
  asText,
  type Data,
  type Dict,
  type FunctionTable,
  isTrue,
  NIL_LIST,
  nameKind,
  show,
  sortedEntries,
  variadic,
} from './data';
import { TemplateError } from './limits';

/** Equal for equal data alone. An integer and a float of one value differ, as they do to Go. */
function identity(value: Data): string {
  if (Array.isArray(value)) return `[${value.map(identity)}]`;
  if (value instanceof Map) return `{${sortedEntries(value).map(identity)}}`;
  return typeof value === 'bigint' ? `${value}n` : JSON.stringify(value);
}

function itemOf(collection: Data, key: Data): Data {
  if (collection instanceof Map) return collection.get(asText(key)) ?? null;
  if (!Array.isArray(collection)) throw new TemplateError(`cannot look into ${nameKind(collection)}`);
  const item = collection[asInt(key)];
  if (item === undefined) throw new TemplateError('is past the end of the list');
  return item;
}

function mergeInto(target: Dict, source: Dict, overwrite: boolean): Dict {
  for (const [key, value] of source) {
    const old = target.get(key) ?? null;
    if (old instanceof Map && value instanceof Map) mergeInto(old, value, overwrite);
    else if (overwrite || (!isTrue(old) && value !== null)) target.set(key, value);
  }
  return target;
}

function mergeAll(target: Data, sources: readonly Data[], overwrite: boolean): Dict {
  // Copies, so that no merge can tie a map into itself.
  return sources.reduce<Dict>(
    (all, source) => mergeInto(all, asDict(structuredClone(source)), overwrite),
    asDict(target),
  );
}

function keeping(dict: Data, keys: readonly Data[], listed: boolean): Dict {
  const names = new Set(keys.map(asText));
  return new Map([...asDict(dict)].filter(([key]) => names.has(key) === listed));
}

export const COLLECTION_FUNCTIONS: FunctionTable = {
  len(value) {
    if (typeof value === 'string') return BigInt(Buffer.byteLength(value));
    return BigInt(value instanceof Map ? value.size : asList(value).length);
  },
  index: variadic((collection, ...keys) => keys.reduce(itemOf, collection)),
  list: variadic((...items) => items),
  first: (list) => asList(list)[0] ?? null,
  last: (list) => asList(list).at(-1) ?? null,
  rest: (list) => (asList(list).length > 0 ? asList(list).slice(1) : NIL_LIST),
  initial: (list) => (asList(list).length > 0 ? asList(list).slice(0, -1) : NIL_LIST),
  append: (list, item) => [...asList(list), item],
  prepend: (list, item) => [item, ...asList(list)],
  concat: variadic((...lists) => (lists.flatMap(asList).length > 0 ? lists.flatMap(asList) : NIL_LIST)),
  reverse: (list) => asList(list).toReversed(),
  compact: (list) => asList(list).filter(isTrue),
  uniq: (list) => [...new Map(asList(list).map((item) => [identity(item), item])).values()],
  has: (item, list) => list !== null && asList(list).map(identity).includes(identity(item)),
  without: variadic((list, ...items) => {
    const unwanted = new Set(items.map(identity));
    return asList(list).filter((item) => !unwanted.has(identity(item)));
  }),
  slice: variadic((list, from = 0n, to = BigInt(asList(list).length)) => {
    const [start, end] = [asInt(from), asInt(to)];
    if (start < 0 || start > end || end > asList(list).length) throw new TemplateError('is past the end of the list');
    return asList(list).length > 0 ? asList(list).slice(start, end) : null;
  }),
  dict: variadic((...items) => {
    const dict: Dict = new Map();
    for (let at = 0; at < items.length; at += 2) {
      dict.set(show(items[at] ?? null), at + 1 < items.length ? (items[at + 1] ?? null) : '');
    }
    return dict;
  }),
  get: (dict, key) => (asDict(dict).has(asText(key)) ? itemOf(dict, key) : ''),
  set: (dict, key, value) => asDict(dict).set(asText(key), value),
  unset(dict, key) {
    asDict(dict).delete(asText(key));
    return dict;
  },
  hasKey: (dict, key) => asDict(dict).has(asText(key)),
  // Go's order is random; any fixed one is among its results.
  keys: variadic((...dicts) => dicts.flatMap((dict) => sortedEntries(asDict(dict)).map(([key]) => key))),
  values: (dict) => sortedEntries(asDict(dict)).map(([, value]) => value),
  pluck: variadic((key, ...dicts) => {
    const name = asText(key);
    return dicts.filter((one) => asDict(one).has(name)).map((one) => itemOf(one, name));
  }),
  pick: variadic((dict, ...keys) => keeping(dict, keys, true)),
  omit: variadic((dict, ...keys) => keeping(dict, keys, false)),
  merge: variadic((target, ...sources) => mergeAll(target, sources, false)),
  mergeOverwrite: variadic((target, ...sources) => mergeAll(target, sources, true)),
  deepCopy: (value) => structuredClone(value),
  dig: variadic((first, second, third, ...more) => {
    const keys = [first, second, third, ...more];
    let value = keys.pop() ?? null;
    const fallback = keys.pop() ?? null;
    for (const key of keys.map(asText)) {
      if (!asDict(value).has(key)) return fallback;
      value = itemOf(value, key);
    }
    return value;
  }),
};
