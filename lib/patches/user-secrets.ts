import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonValue, stringAt } from '../base/json';
import { labelOf } from '../base/names';
import { readBytes } from '../base/user-files';
import { parseYamlValues } from '../base/yaml/reader';
import { apiOf, describeObject, type KubernetesObject } from '../kernel/kubernetes';
import type { Unit } from '../kernel/unit';

/** The ten characters that kustomize appends, in its own alphabet. */
const NAME_HASH = /-[2456789bcdfghkmt]{10}$/;

/** Takes kustomize's content hash out of names and their references. A Secret's would tie the tree to its values. */
export function withoutNameHashes(
  objects: readonly KubernetesObject[],
  kind: 'Secret' | 'ConfigMap',
): readonly KubernetesObject[] {
  const hashed = objects
    .filter((object) => apiOf(object) === `/${kind}` && NAME_HASH.test(object.metadata.name))
    .map(({ metadata }) => metadata.name);
  const visit = (value: JsonValue | undefined): JsonValue | undefined => {
    if (typeof value === 'string')
      return hashed.reduce((text, name) => text.replaceAll(name, name.replace(NAME_HASH, '')), value);
    if (Array.isArray(value)) return value.map((item: JsonValue) => visit(item) ?? null);
    return isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item)]))
      : value;
  };
  return hashed.length === 0 ? objects : (visit(objects) as KubernetesObject[]);
}

/** Copies the files that encrypted objects came from. SOPS's checksum covers the order of keys, which kustomize changes. */
export function addSopsFiles({ info }: Unit, objects: readonly KubernetesObject[], sources: readonly string[]): void {
  if (objects.length === 0) return;
  const files = sources.flatMap(yamlFilesAt).flatMap((path) => readBytes(path, info.report) ?? []);
  for (const object of objects) {
    const file = files.find((content) => content.includes(stringAt(object, 'sops', 'mac') ?? '\0'));
    const written = file ? (parseYamlValues(file.toString(), 'a SOPS file') as KubernetesObject[]) : [];
    if (!file || !written.some((one) => isDeepStrictEqual(one.metadata, object.metadata))) {
      info.report.error(
        `${describeObject(object)} is encrypted with SOPS, and any change would break its checksum`,
        'keep its file in the folder, and write its namespace and labels there before you encrypt it',
      );
    } else if (![...info.sopsFiles.values()].includes(file)) {
      const { namespace = '', name } = object.metadata;
      info.sopsFiles.set(`${labelOf(object.kind, namespace, name)}.sops.yaml`, file);
    }
  }
}

function yamlFilesAt(source: string): string[] {
  if (!statSync(source, { throwIfNoEntry: false })?.isDirectory()) return [source];
  const names = readdirSync(source, { recursive: true, encoding: 'utf8' }).sort();
  return names.filter((name) => /\.(ya?ml|json)$/.test(name)).map((name) => join(source, name));
}
