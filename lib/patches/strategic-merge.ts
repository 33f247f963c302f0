import { type FieldPath, formatPath } from '../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, mapAt, setKey, stringAt, valueAt } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import { type MergeRules, mergeRulesOf } from './merge-keys';
import { PatchError } from './patch-error';

/** What a strategic merge patch may change of its object's identity. */
export interface StrategicMergeOptions {
  /**
   * Gives the object the patch's name.
   * @default false
   */
  readonly allowNameChange?: boolean;
  /**
   * Gives the object the patch's kind.
   * @default false
   */
  readonly allowKindChange?: boolean;
}

const DIRECTIVE = '$patch';
const KUBECTL_DIRECTIVE = /^\$(retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

/**
 * A new object with a strategic merge patch applied as kustomize applies it, or `undefined` when the patch deletes it.
 * Throws a `PatchError`.
 */
export function strategicMerge(
  object: KubernetesObject,
  patch: JsonObject,
  { allowNameChange, allowKindChange }: StrategicMergeOptions = {},
): KubernetesObject | undefined {
  const merged = mergeMaps(object, patch, mergeRulesOf(object), []);
  if (merged === undefined) return undefined;
  const { name, namespace } = object.metadata;
  const { namespace: _, ...metadata } = mapAt(merged, 'metadata');
  return {
    ...merged,
    apiVersion: object.apiVersion,
    kind: (allowKindChange && stringAt(merged, 'kind')) || object.kind,
    metadata: {
      ...metadata,
      name: (allowNameChange && stringAt(metadata, 'name')) || name,
      ...(namespace === undefined ? {} : { namespace }),
    },
  };
}

function merge(
  base: JsonValue | undefined,
  patch: JsonValue,
  rules: MergeRules,
  path: FieldPath,
): JsonValue | undefined {
  if (patch === null) return undefined;
  if (base !== undefined && base !== null && shapeOf(base) !== shapeOf(patch)) {
    throw new PatchError(`${formatPath(path)} is ${shapeOf(base)}, but the patch gives ${shapeOf(patch)}`);
  }
  if (isJsonObject(patch)) return mergeMaps(isJsonObject(base) ? base : {}, patch, rules, path);
  if (Array.isArray(patch) && rules.keys) return mergeLists(Array.isArray(base) ? base : [], patch, rules, path);
  if (Array.isArray(patch) && patch.some((item) => valueAt(item, DIRECTIVE) !== undefined)) {
    const fix = 'give the whole list, or use a JSON patch';
    throw new PatchError(`${formatPath(path)} is replaced as a whole, so "$patch" has no meaning in it`, fix);
  }
  return patch;
}

function mergeMaps(base: JsonObject, patch: JsonObject, rules: MergeRules, path: FieldPath): JsonObject | undefined {
  const directive = directiveOf(patch, path);
  if (directive === 'delete') return undefined;
  const merged: Record<string, JsonValue | undefined> = directive === 'replace' ? {} : { ...base };
  for (const [key, value] of Object.entries(patch)) {
    if (key === DIRECTIVE || value === undefined) continue;
    if (KUBECTL_DIRECTIVE.test(key)) {
      throw new PatchError(`kustomize does not know ${formatPath([...path, key])}`, 'use "$patch" or a JSON patch');
    }
    const below = rules.fields && Object.hasOwn(rules.fields, key) ? rules.fields[key] : undefined;
    const result = merge(valueAt(merged, key), value, below ?? {}, [...path, key]);
    if (result === undefined) delete merged[key];
    else setKey(merged, key, result);
  }
  return merged;
}

/** The patch's items come first, in its order; in a list with two keys, those that exist keep their place. */
function mergeLists(
  base: readonly JsonValue[],
  patch: readonly JsonValue[],
  rules: MergeRules,
  path: FieldPath,
): JsonValue[] | undefined {
  const marker = patch.find((item) => valueAt(item, DIRECTIVE) !== undefined && Object.keys(item ?? {}).length === 1);
  const directive = directiveOf(marker, path);
  if (directive === 'delete') return undefined;
  const items = patch.filter((item) => item !== marker);
  const rest = directive === 'replace' ? [] : [...base];
  const [key, ...others] = rules.keys ?? [];
  const secondKey = others.find((other) => [...rest, ...items].some((item) => valueAt(item, other) !== undefined));
  if (key === undefined) return [...new Set([...items, ...rest])];
  const leading = items.flatMap((item, index) => {
    if (!isJsonObject(item) || item[key] === undefined) {
      throw new PatchError(`${formatPath([...path, index])} has no ${key}, by which the items of this list merge`);
    }
    const at = rest.findIndex(
      (other) => valueAt(other, key) === item[key] && (!secondKey || agree(valueAt(other, secondKey), item[secondKey])),
    );
    const merged = mergeMaps(mapAt(rest, at), item, rules, [...path, index]);
    const result = merged ? [merged] : [];
    if (at < 0) return result;
    rest.splice(at, 1, ...(secondKey ? result : []));
    return secondKey ? [] : result;
  });
  return [...leading, ...rest];
}

function agree(a: JsonValue | undefined, b: JsonValue | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

function directiveOf(patch: JsonValue | undefined, path: FieldPath): 'merge' | 'replace' | 'delete' {
  const directive = valueAt(patch, DIRECTIVE) ?? 'merge';
  if (directive === 'merge' || directive === 'replace' || directive === 'delete') return directive;
  throw new PatchError(`${formatPath([...path, DIRECTIVE])} must be "merge", "replace" or "delete"`);
}

function shapeOf(value: JsonValue): string {
  if (Array.isArray(value)) return 'a list';
  return isJsonObject(value) ? 'a map' : 'a single value';
}
