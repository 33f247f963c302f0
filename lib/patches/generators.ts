import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { settle } from '../base/json';
import { displayPath, readBytes, readText } from '../base/user-files';
import type { KubernetesObject } from '../kernel/kubernetes';

/** Where a generated ConfigMap or Secret takes its keys from. */
export interface GeneratorSources {
  readonly files?: readonly string[];
  readonly envs?: readonly string[];
  readonly literals?: readonly string[];
}

const KEY = /^[-._a-zA-Z0-9]{1,253}$/;

/** The content by key. Messages show neither values nor malformed keys, which may be a value's stray half. */
export function readGeneratorData({ files, envs, literals }: GeneratorSources, report: Reporter): Map<string, Buffer> {
  const data = new Map<string, Buffer>();
  const add = (key: string, content: Buffer | undefined, at: Reporter, where = ''): void => {
    if (!KEY.test(key)) at.error(`${where}needs a key of letters, digits, "-", "_" and "."`, 'write key=value');
    else if (data.has(key)) at.error(`${where}repeats the key ${key}`, 'keep one');
    else if (content) data.set(key, content);
  };
  envs?.forEach((path, index) => {
    const at = report.at('envs', index);
    for (const [number, text] of (readText(path, at)?.split(/\r?\n/) ?? []).entries()) {
      const line = text.trimStart();
      if (line === '' || line.startsWith('#')) continue;
      const [key = '', ...value] = line.split('=');
      add(key, Buffer.from(value.join('=')), at, `${displayPath(path)}:${number + 1} `);
    }
  });
  literals?.forEach((literal, index) => {
    const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(literal) ?? [];
    add(key, Buffer.from(value.replace(/^(["'])(.*)\1$/s, '$2')), report.at('literals', index));
  });
  files?.forEach((source, index) => {
    const { key, path } = splitFileSource(source);
    add(key ?? basename(path), readBytes(path, report.at('files', index)), report.at('files', index));
  });
  return data;
}

/** The parts of `path` or `key=path`. */
export function splitFileSource(source: string): { readonly key?: string; readonly path: string } {
  const [, key, path = source] = /^([^=/]*)=(.*)$/s.exec(source) ?? [];
  return { key, path };
}

/** A ConfigMap's `data` and `binaryData`; each is absent when it would be empty. */
export function configMapData(
  data: ReadonlyMap<string, Buffer>,
): Record<'data' | 'binaryData', Record<string, string> | undefined> {
  const part = (text: boolean): Record<string, string> | undefined => {
    const entries = [...data].filter(([, content]) => isUtf8(content) === text);
    if (entries.length === 0) return undefined;
    return Object.fromEntries(entries.map(([key, content]) => [key, content.toString(text ? 'utf8' : 'base64')]));
  };
  return { data: part(true), binaryData: part(false) };
}

const HASH_LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** The name that kustomize gives a generated ConfigMap, so that a move from furyctl restarts no pod. */
export function hashedName(configMap: KubernetesObject): string {
  const hashed = settle({ binaryData: configMap.binaryData, data: configMap.data ?? '', kind: 'ConfigMap', name: '' });
  const goJson = JSON.stringify(hashed).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const hex = createHash('sha256').update(goJson).digest('hex').slice(0, 10);
  return `${configMap.metadata.name}-${hex.replace(/[013ae]/g, (digit) => HASH_LETTERS[digit] ?? digit)}`;
}
