import {
  type FieldPath,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type Reporter,
  revealText,
  rewriteText,
  valueAt,
} from '../../addon';

/** One value, as helmfile's `set` takes it. */
export interface HelmSetValue {
  /** A path such as `image.tag`, `hosts[0].name` or `annotations.example\.com/key`. */
  readonly name: string;
  /** `true`, `false`, `null` and whole numbers take those types; all else stays text. An empty one is skipped. */
  readonly value: string;
}

const SEGMENT = /((?:\\.|[^.[\\=,])+)((?:\[\d+\])*)(?:\.(?!$)|$)/gy;
/** Helm's own limit. */
const MAX_INDEX = 65_536;

/** Lays `set` entries over values as `helm --set` does when helmfile calls it. */
export function applySetValues(values: JsonObject, entries: readonly HelmSetValue[], report: Reporter): JsonObject {
  let result: JsonValue = values;
  for (const [index, { name, value }] of entries.entries()) {
    const path = parseName(name);
    if (!path) {
      const fix = 'write it as a.b[0].c, with a backslash before a dot that is part of a key';
      report.at(index, 'name').error(`is not a path with list indexes up to ${MAX_INDEX}`, fix);
    } else if (value === '') {
      report.at(index, 'value').warn('is empty, so it is skipped, as helmfile does', 'set "" in a values file');
    } else if (/(?<!\\)(\\\\)*\\,/.test(revealText(value))) {
      report.at(index, 'value').error('has a backslash before a comma', 'remove it: commas need no escape here');
    } else {
      result = setAt(
        result,
        path,
        rewriteText(value, (text) => typed(text.replace(/\\(.?)/gs, '$1'))),
      );
    }
  }
  return result as JsonObject;
}

function parseName(name: string): FieldPath | undefined {
  const segments = [...name.matchAll(SEGMENT)];
  if (name === '' || segments.map(([text]) => text).join('') !== name) return undefined;
  const path = segments.flatMap(([, key = '', indexes = '']) => [
    key.replace(/\\(.)/g, '$1'),
    ...(indexes.match(/\d+/g) ?? []).map(Number),
  ]);
  return path.some((step) => typeof step === 'number' && step > MAX_INDEX) ? undefined : path;
}

function typed(text: string): JsonValue {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return /^(0|([-+]\d|[1-9])\d*)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) + 0 : text;
}

function setAt(parent: JsonValue | undefined, [step, ...rest]: FieldPath, value: JsonValue): JsonValue {
  if (step === undefined) return value;
  const child = setAt(valueAt(parent, step), rest, value);
  if (typeof step === 'string') return { ...(isJsonObject(parent) ? parent : {}), [step]: child };
  const list: readonly JsonValue[] = Array.isArray(parent) ? parent : [];
  return Array.from({ length: Math.max(list.length, step + 1) }, (_, at) => (at === step ? child : (list[at] ?? null)));
}
