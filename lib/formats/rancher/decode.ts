import { type FieldPath, formatPath, type Locator, type Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonValue, valueAt } from '../../base/json';
import { fitsType, type Schema } from '../../base/schema/schema';
import { didYouMean } from '../../base/suggest';
import type { YamlDocument } from '../../base/yaml/reader';
import { afterFleet } from '../../bundles/advice';
import { PROPS_SCHEMAS, validateProps } from '../../kernel/validation';

/** Keys that real files carry over from Helm, Flux or a GitRepo. */
const MEANT: Readonly<Record<string, string>> = {
  targetNamespace: 'did you mean "namespace" or "defaultNamespace"?',
  wait: 'did you mean "timeoutSeconds", which makes Helm wait, or "waitForJobs"?',
  timeout: 'did you mean "timeoutSeconds"?',
};

type TextAt = (path: FieldPath) => string | undefined;

export interface Decoded<T> {
  readonly value: T;
  readonly locate: Locator;
  readonly report: Reporter;
}

/**
 * Reads a document as Go reads it into Fleet's structs: a key's case does not count, and null and "" are absent. Where
 * Go drops an unknown key silently, we warn. `onText` is told of each number or boolean that is taken as text.
 * `undefined` after reporting a wrong type.
 */
export function decode<T>(
  document: YamlDocument,
  schemaName: string,
  parent: Reporter,
  onText?: (path: FieldPath) => void,
): Decoded<T> | undefined {
  const locate: Locator = (path) => document.locator()(asWritten(document.value, path));
  const report = parent.locatedBy(locate);
  const textAt: TextAt = (path) => {
    onText?.(path);
    return document.sourceTextOf(path);
  };
  const value = clean(document.value, PROPS_SCHEMAS.named(schemaName), [], textAt, report);
  return validateProps(schemaName, value, report) ? { value: value as T, locate, report } : undefined;
}

function clean(value: JsonValue, schema: Schema, path: FieldPath, textAt: TextAt, report: Reporter): JsonValue {
  const forms = PROPS_SCHEMAS.forms(schema);
  const form = forms.find((one) => fitsType(one, value));
  if (!form) {
    // As it was typed: the version 1.10 is not 1.1.
    const takesText = typeof value !== 'object' && forms.some((one) => fitsType(one, ''));
    if (takesText) return textAt(path) ?? String(value);
    if (value !== null) return value;
    return forms.some((one) => fitsType(one, {})) ? {} : '';
  }
  const { items, properties, additionalProperties: others } = form;
  if (Array.isArray(value) && items) return value.map((item, at) => clean(item, items, [...path, at], textAt, report));
  if (!isJsonObject(value) || (!properties && typeof others !== 'object')) return value;
  const entries = Object.entries(value).flatMap(([key, item = null]) => {
    const name = keyLike(key, properties ?? {});
    const known = name === undefined ? others : properties?.[name];
    if (typeof known !== 'object') {
      if (known !== false) return [[key, item]];
      const meant = suggest(key, form);
      report.at(...path, key).warn('unknown field, which has no effect', meant ? afterFleet(meant) : 'remove it');
      return [];
    }
    const isAbsent = item === null || (item === '' && PROPS_SCHEMAS.forms(known).some((one) => fitsType(one, '')));
    return name !== undefined && isAbsent ? [] : [[name ?? key, clean(item, known, [...path, key], textAt, report)]];
  });
  return Object.fromEntries(entries);
}

function keyLike(key: string, map: object): string | undefined {
  return Object.hasOwn(map, key) ? key : Object.keys(map).find((one) => one.toLowerCase() === key.toLowerCase());
}

function suggest(key: string, { properties = {} }: Schema): string | undefined {
  const parent = Object.keys(properties).find((name) =>
    PROPS_SCHEMAS.forms(properties[name] ?? {}).some((form) => keyLike(key, form.properties ?? {})),
  );
  if (parent) return `did you mean "${formatPath([parent, key])}"? Indent it below ${parent}`;
  return (Object.hasOwn(MEANT, key) && MEANT[key]) || didYouMean(key, Object.keys(properties));
}

function asWritten(parent: JsonValue | undefined, [step, ...rest]: FieldPath): FieldPath {
  if (step === undefined) return [];
  const written = typeof step === 'string' && isJsonObject(parent) ? (keyLike(step, parent) ?? step) : step;
  return [written, ...asWritten(valueAt(parent, written), rest)];
}
