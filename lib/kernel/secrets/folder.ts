import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonValue, listAt, mapAt, stringAt } from '../../base/json';
import { isDnsLabel, isDnsSubdomain } from '../../base/schema/formats';
import { displayPath, readText } from '../../base/user-files';
import { parseYaml } from '../../base/yaml/reader';
import type { SecretRecord } from '../inventory';
import type { KubernetesObject } from '../kubernetes';

/** A Secret in a file, in the clear or sealed. */
export interface SecretFile {
  /** `namespace/name`. */
  readonly id: string;
  readonly path: string;
  /** The whole file. */
  readonly text: string;
  readonly secret: KubernetesObject;
}

export function secretId({ namespace, name }: { readonly namespace?: string; readonly name: string }): string {
  return `${namespace}/${name}`;
}

/** The start of the name of a Secret's file. No Kubernetes name has an underscore. */
export function secretFileStem({ namespace, name }: { readonly namespace?: string; readonly name: string }): string {
  return `secret_${namespace}_${name}`;
}

export function secretKeys(secret: KubernetesObject): string[] {
  return Object.keys({ ...mapAt(secret, 'data'), ...mapAt(secret, 'stringData') });
}

/** A Secret's values by key, whether they were written as `data` or as `stringData`. */
export function valuesOf(secret: KubernetesObject): Map<string, Buffer> {
  const decoded = (field: string, encoding: BufferEncoding): [string, Buffer][] =>
    Object.entries(mapAt(secret, field)).map(([key, value]) => [key, Buffer.from(String(value), encoding)]);
  return new Map([...decoded('data', 'base64'), ...decoded('stringData', 'utf8')]);
}

/** The folder beside a tree that holds its Secrets in the clear. */
export function secretsFolderOf(outdir: string): string {
  return `${resolve(outdir)}.secrets`;
}

/** Reports at a file. */
export function reportAtFile(path: string, report: Reporter, message: string, fix?: string): void {
  report.forward({ severity: 'error', source: displayPath(path), message, fix });
}

/** The Secrets in a folder's YAML and JSON files, by id. Namespaces are ignored, and a folder that is absent has none. */
export function readSecretFolder(folder: string, report: Reporter): Map<string, SecretFile> {
  const found = new Map<string, SecretFile>();
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.(ya?ml|json)$/.test(name)) : [];
  for (const path of names.sort().map((name) => join(folder, name))) {
    const text = readText(path, report) ?? '';
    for (const object of (parseYaml(text, displayPath(path), report) ?? []).flatMap(({ value }) => itemsOf(value))) {
      if (stringAt(object, 'kind') === 'Namespace') continue;
      const problem = problemOf(object);
      if (problem) {
        reportAtFile(path, report, problem);
        continue;
      }
      const secret = object as KubernetesObject;
      const id = secretId(secret.metadata);
      const other = found.get(id);
      if (other) reportAtFile(path, report, `has Secret ${id}, and so has ${displayPath(other.path)}`, 'remove one');
      else found.set(id, { id, path, text, secret });
    }
  }
  return found;
}

/** As `readSecretFolder`, for files that are committed: each must be one Secret with every value encrypted. */
export function readSealedFolder(folder: string, report: Reporter): Map<string, SecretFile> {
  const files = [...readSecretFolder(folder, report).values()];
  const sound = files.filter(({ path, secret }) => {
    const values = [...Object.values(mapAt(secret, 'data')), ...Object.values(mapAt(secret, 'stringData'))];
    // SOPS leaves an empty value as it is.
    if (!stringAt(secret, 'sops', 'mac') || values.some((value) => !/^(ENC\[.*\])?$/.test(String(value)))) {
      const fix = 'move it to the secrets folder before it is committed, and run flotilla secrets seal';
      reportAtFile(path, report, 'is not encrypted', fix);
      return false;
    }
    const alone = files.filter((other) => other.path === path).length === 1;
    if (!alone) reportAtFile(path, report, 'holds several Secrets', 'seal each by itself');
    return alone;
  });
  return new Map(sound.map((file) => [file.id, file]));
}

/** How a Secret differs from what its consumers read. */
export function misfitOf(secret: KubernetesObject, { keys, type = 'Opaque' }: SecretRecord): string | undefined {
  const missing = keys.filter((key) => !secretKeys(secret).includes(key));
  if (missing.length > 0) return `lacks ${missing.join(', ')}`;
  return type !== 'Opaque' && secret.type !== type ? `must have the type ${type}` : undefined;
}

/** `kubectl get` writes several objects as a List. */
function itemsOf(value: JsonValue): readonly JsonValue[] {
  return stringAt(value, 'kind') === 'List' ? listAt(value, 'items') : [value];
}

function problemOf(object: JsonValue): string | undefined {
  if (!isJsonObject(object) || object.apiVersion !== 'v1' || object.kind !== 'Secret') {
    return 'holds something that is not a Secret, or a Secret of which more than data and stringData is encrypted';
  }
  if (!isDnsSubdomain(stringAt(object, 'metadata', 'name') ?? '')) return 'has a Secret with no valid metadata.name';
  if (!isDnsLabel(stringAt(object, 'metadata', 'namespace') ?? ''))
    return 'has a Secret with no valid metadata.namespace';
  const values = Object.entries({ ...mapAt(object, 'data'), ...mapAt(object, 'stringData') });
  const [key] = values.find(([, value]) => typeof value !== 'string') ?? [];
  return key === undefined ? undefined : `the value of the key ${key} must be text: put it in quotes`;
}
