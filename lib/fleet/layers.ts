import { maskCredentials } from '../base/credentials';
import { type FieldPath, formatPath, type Locator } from '../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, setKey, valueAt } from '../base/json';
import type { Origin } from '../base/origin';
import { byKey } from '../base/sorting';
import type { ClusterChartProps } from '../cluster/props';
import { isSecretReference } from '../kernel/secrets/secrets';
import type { LayerSchema } from './layer-schema';
import { isMergedList, mergedIndexes } from './merged-lists';

export interface NamedLayer {
  readonly name: string;
  readonly props: JsonObject;
}

interface MergedLayer extends NamedLayer {
  /** By the path of a merged list, the index that each of the layer's own items has in it. */
  readonly indexes: Map<string, readonly number[]>;
}

/** One cluster's layers, first to last, and what they add up to. */
export class LayerStack {
  private readonly layers: readonly MergedLayer[];
  private readonly merged: JsonObject;

  constructor(
    layers: readonly NamedLayer[],
    private readonly schema: LayerSchema,
  ) {
    this.layers = layers.map((layer) => ({ ...layer, indexes: new Map() }));
    this.merged = this.layers.reduce<JsonObject>((below, layer) => this.mergeMaps(below, layer.props, [], layer), {});
  }

  /** Not yet validated. */
  get props(): ClusterChartProps {
    return this.merged as ClusterChartProps;
  }

  /** Names the layer that set a value or, for a missing one, the last that set anything in the map around it. */
  readonly locate: Locator = (path) => {
    const depth = path.findLastIndex((_, index) => valueAt(this.merged, ...path.slice(0, index + 1)) !== undefined);
    const remover = this.settersOf(path.slice(0, depth + 2)).at(-1);
    const layer = remover ?? (depth < 0 ? undefined : this.settersOf(path.slice(0, depth + 1)).at(-1));
    return { source: layer?.name, field: formatPath(layer ? pathInLayer(layer, path) : path) };
  };

  /** The origin of every value at or below a dotted path. */
  explain(field: string): Origin[] {
    const removed = this.layers.flatMap((layer) =>
      leavesOf(layer.props, [])
        .filter((path) => valueAt(layer.props, ...path) === null)
        .map((path) => pathInMerged(layer, path)),
    );
    const paths = new Map([...leavesOf(this.merged, []), ...removed].map((path) => [formatPath(path), path]));
    return [...paths]
      .filter(([name]) => field === '' || `${name}.`.startsWith(`${field}.`) || name.startsWith(`${field}[`))
      .sort(byKey)
      .flatMap(([name, path]) => {
        const setters = this.settersOf(path).map((layer) => layer.name);
        const value = valueAt(this.merged, ...path) ?? null;
        const layer = setters.pop();
        // A map that was removed and then set again is explained by its own values.
        if (layer === undefined || (isJsonObject(value) && Object.keys(value).length > 0)) return [];
        return [
          {
            field: name,
            value: maskCredentials(this.masked(value, path), () => '<secret>', path),
            layer,
            overrides: setters,
          },
        ];
      });
  }

  private settersOf(path: FieldPath): MergedLayer[] {
    return this.layers.filter((layer) => valueAt(layer.props, ...pathInLayer(layer, path)) !== undefined);
  }

  /** `null` removes a field, except where it is a value, as it is to Helm. */
  private mergeMaps(below: JsonObject, above: JsonObject, path: FieldPath, layer: MergedLayer): JsonObject {
    const merged = { ...below };
    for (const [key, value] of Object.entries(above)) {
      if (value === undefined) continue;
      const at = [...path, key];
      if (value === null && !this.schema.takesNull(at)) delete merged[key];
      else setKey(merged, key, this.merge(valueAt(below, key), value, at, layer));
    }
    return merged;
  }

  private merge(old: JsonValue | undefined, value: JsonValue, path: FieldPath, layer: MergedLayer): JsonValue {
    if (isJsonObject(value)) {
      const keepsOld = isJsonObject(old) && !this.changesSecretForm(old, value, path);
      return this.mergeMaps(keepsOld ? old : {}, value, path, layer);
    }
    if (!Array.isArray(value) || !isMergedList(path)) return value;
    const list: JsonValue[] = Array.isArray(old) ? [...old] : [];
    const indexes = mergedIndexes(path, list, value);
    layer.indexes.set(formatPath(path), indexes);
    for (const [own, index] of indexes.entries()) {
      list[index] = this.merge(list[index], value[own], [...path, index], layer);
    }
    return list;
  }

  /** A reference and a literal, or two kinds of reference, would merge into neither. */
  private changesSecretForm(old: JsonObject, value: JsonObject, path: FieldPath): boolean {
    const differs = isSecretReference(old) !== isSecretReference(value) || 'name' in old !== 'name' in value;
    return differs && this.schema.isSecret(path) && !('keys' in value);
  }

  private masked(value: JsonValue, path: FieldPath): JsonValue {
    if (value !== null && this.schema.isSecret(path)) return '<secret>';
    if (Array.isArray(value)) return value.map((item, index) => this.masked(item, [...path, index]));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.masked(item ?? null, [...path, key])]),
    );
  }
}

/** A path of the merged props as the layer has it, with -1 for an item that the layer does not list. */
function pathInLayer({ indexes }: MergedLayer, path: FieldPath): FieldPath {
  return path.map((step, depth) =>
    typeof step === 'number' ? (indexes.get(formatPath(path.slice(0, depth)))?.indexOf(step) ?? step) : step,
  );
}

function pathInMerged({ indexes }: MergedLayer, path: FieldPath): FieldPath {
  const merged: (string | number)[] = [];
  for (const step of path) {
    merged.push(typeof step === 'number' ? (indexes.get(formatPath(merged))?.[step] ?? step) : step);
  }
  return merged;
}

function leavesOf(value: JsonValue | undefined, path: FieldPath): FieldPath[] {
  if (value === undefined) return [];
  if (Array.isArray(value) && isMergedList(path)) return value.flatMap((item, at) => leavesOf(item, [...path, at]));
  if (!isJsonObject(value) || (Object.keys(value).length === 0 && path.length > 1)) return [path];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
}
