import { type FieldPath, formatPath, type Locator } from '../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, setKey, valueAt } from '../base/json';
import type { Origin } from '../base/origin';
import { fitsType } from '../base/schema/schema';
import { byKey } from '../base/sorting';
import type { ClusterChartProps } from '../cluster/props';
import { isSecretReference } from '../kernel/secrets/secrets';
import { PROPS_SCHEMAS } from '../kernel/validation';

export interface NamedLayer {
  readonly name: string;
  readonly props: JsonObject;
}

const SCHEMA = PROPS_SCHEMAS.named('ClusterChartProps');

/** One cluster's layers, first to last, and what they add up to. */
export class LayerStack {
  private readonly merged: JsonObject;

  constructor(private readonly layers: readonly NamedLayer[]) {
    this.merged = layers.reduce<JsonObject>((below, { props }) => mergeLayer(below, props, []), {});
  }

  /** Not yet validated. */
  get props(): ClusterChartProps {
    return this.merged as ClusterChartProps;
  }

  /** Names the layer that set a value or, for a missing one, the last that had a say in the map around it. */
  readonly locate: Locator = (path) => {
    const depth = path.findLastIndex((_, index) => valueAt(this.merged, ...path.slice(0, index + 1)) !== undefined);
    const remover = this.settersOf(path.slice(0, depth + 2)).at(-1);
    const layer = remover ?? (depth < 0 ? undefined : this.settersOf(path.slice(0, depth + 1)).at(-1));
    return { source: layer?.name, field: formatPath(path) };
  };

  /** The origin of every value at or below a dotted path. */
  explain(field: string): Origin[] {
    const paths = new Map(
      [this.merged, ...this.layers.map(({ props }) => props)]
        .flatMap((props, index) =>
          leavesOf(props, []).filter((path) => index === 0 || valueAt(props, ...path) === null),
        )
        .map((path) => [formatPath(path), path]),
    );
    return [...paths]
      .filter(([name]) => field === '' || `${name}.`.startsWith(`${field}.`))
      .sort(byKey)
      .flatMap(([name, path]) => {
        const setters = this.settersOf(path).map((layer) => layer.name);
        const value = valueAt(this.merged, ...path) ?? null;
        const layer = setters.pop();
        // A map that was taken away and then set anew is told by its own values.
        if (layer === undefined || (isJsonObject(value) && Object.keys(value).length > 0)) return [];
        return [{ field: name, value: masked(value, path), layer, overrides: setters }];
      });
  }

  private settersOf(path: FieldPath): NamedLayer[] {
    return this.layers.filter(({ props }) => valueAt(props, ...path) !== undefined);
  }
}

/** Maps merge and all else replaces. `null` takes a field away, except where it is a value, as it is to Helm. */
function mergeLayer(below: JsonObject, above: JsonObject, path: FieldPath): JsonObject {
  const merged = { ...below };
  for (const [key, value] of Object.entries(above)) {
    if (value === undefined) continue;
    const at = [...path, key];
    if (value === null && !takesNull(at)) {
      delete merged[key];
    } else if (isJsonObject(value)) {
      const old = valueAt(below, key);
      setKey(merged, key, mergeLayer(isJsonObject(old) && !changesSecretForm(old, value, at) ? old : {}, value, at));
    } else {
      setKey(merged, key, value);
    }
  }
  return merged;
}

function takesNull(path: FieldPath): boolean {
  const forms = PROPS_SCHEMAS.at(SCHEMA, path).flatMap((schema) => PROPS_SCHEMAS.forms(schema));
  // An unknown key is kept, so that it is reported.
  return forms.length === 0 || forms.some((form) => fitsType(form, null));
}

/** A reference and a literal, or two kinds of reference, would merge into neither. */
function changesSecretForm(old: JsonObject, value: JsonObject, path: FieldPath): boolean {
  const differs = isSecretReference(old) !== isSecretReference(value) || 'name' in old !== 'name' in value;
  return differs && PROPS_SCHEMAS.isSecret(SCHEMA, path) && !('keys' in value);
}

function leavesOf(value: JsonValue | undefined, path: FieldPath): FieldPath[] {
  if (value === undefined) return [];
  if (!isJsonObject(value) || (Object.keys(value).length === 0 && path.length > 1)) return [path];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
}

function masked(value: JsonValue, path: FieldPath): JsonValue {
  if (value !== null && PROPS_SCHEMAS.isSecret(SCHEMA, path)) return '<secret>';
  if (Array.isArray(value)) return value.map((item, index) => masked(item, [...path, index]));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item ?? null, [...path, key])]));
}
