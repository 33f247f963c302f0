import { isJsonObject, type JsonValue, listAt, mapAt, stringAt } from '../base/json';
import { parseYamlValues } from '../base/yaml/reader';
import type { KubernetesObject } from '../kernel/kubernetes';

/** YAML as Helm and kubectl read it. */
export function parseAsHelm(text: string, file: string): JsonValue[] {
  return parseYamlValues(text, file, { yaml11Booleans: true, duplicateKeys: 'allowed' });
}

/** The Kubernetes objects of a YAML text, with `List`s opened. */
export function parseObjects(text: string, file: string): KubernetesObject[] {
  return parseAsHelm(text, file).flatMap(objectsIn);
}

function objectsIn(value: JsonValue): KubernetesObject[] {
  const kind = stringAt(value, 'kind');
  if (!isJsonObject(value) || kind === undefined || stringAt(value, 'apiVersion') === undefined) return [];
  if (kind.endsWith('List') && 'items' in value) return listAt(value, 'items').flatMap(objectsIn);
  const name = stringAt(value, 'metadata', 'name') ?? stringAt(value, 'metadata', 'generateName') ?? '';
  return [{ ...value, metadata: { ...mapAt(value, 'metadata'), name } } as KubernetesObject];
}
