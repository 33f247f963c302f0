import { byKey, isJsonObject, type JsonValue } from '../../addon';
import { TemplateError } from './limits';

/** Data as a Go template sees it: a `bigint` is Go's int and a `number` its float64, and the two do not compare. */
export type Data = null | boolean | bigint | number | string | Data[] | Dict;
export type Dict = Map<string, Data>;

/** Go's nil slice: an empty list that is null in JSON, where it removes a chart's default. */
export const NIL_LIST: Data[] = [];

/** Numbers become floats, as they do when Go reads JSON. */
export function toData(value: JsonValue | undefined): Data {
  if (Array.isArray(value)) return value.map(toData);
  if (!isJsonObject(value)) return (value ?? null) as Data;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return new Map(entries.map(([key, item]) => [key, toData(item)]));
}

export function kindOf(value: Data): string {
  if (value === null) return 'invalid';
  if (typeof value === 'object') return Array.isArray(value) ? 'slice' : 'map';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'bigint' ? 'int' : 'float64';
}

const KIND_NAMES: Readonly<Record<string, string>> = {
  invalid: 'nothing',
  slice: 'a list',
  map: 'a map',
  string: 'text',
  bool: 'a boolean',
  int: 'an integer',
  float64: 'a float',
};

export function nameKind(value: Data): string {
  return KIND_NAMES[kindOf(value)] ?? '';
}

export function isTrue(value: Data): boolean {
  if (value instanceof Map) return value.size > 0;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function sortedEntries(dict: Dict): [string, Data][] {
  return [...dict].sort(byKey);
}

/** As Go's `%v`. */
export function show(value: Data): string {
  if (value === null) return '<nil>';
  if (Array.isArray(value)) return `[${value.map(show).join(' ')}]`;
  if (value instanceof Map) {
    const pairs = sortedEntries(value).map(([key, item]) => `${key}:${show(item)}`);
    return `map[${pairs.join(' ')}]`;
  }
  if (typeof value !== 'number') return String(value);
  const [digits, exponent] = value.toExponential().split('e');
  const power = Number(exponent);
  if (!(power < -4 || power >= 6)) return String(value);
  return `${digits}e${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`;
}

/** As Go's `%q`. */
export function quote(text: string): string {
  const named: Record<string, string> = {
    '\x07': 'a',
    '\b': 'b',
    '\f': 'f',
    '\n': 'n',
    '\r': 'r',
    '\t': 't',
    '\v': 'v',
  };
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    if (character === '"' || character === '\\' || named[character]) return `\\${named[character] ?? character}`;
    const [letter, width] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${letter}${code.toString(16).padStart(width, '0')}`;
  });
  return `"${escaped}"`;
}

/** JSON with sorted keys. Go escapes `<`, `>` and `&` unless it is told not to. */
export function toJson(value: Data, { raw = false, indent = '' } = {}, margin = '\n'): string {
  if (typeof value === 'string') {
    const unsafe = raw ? /[\u2028\u2029]/g : /[<>&\u2028\u2029]/g;
    return JSON.stringify(value).replace(unsafe, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
  }
  if (value === NIL_LIST) return 'null';
  if (value === null || typeof value !== 'object') return String(value);
  const [inner, outer] = indent ? [margin + indent, margin] : ['', ''];
  const json = (item: Data): string => toJson(item, { raw, indent }, inner);
  const items = Array.isArray(value)
    ? value.map(json)
    : sortedEntries(value).map(([key, item]) => `${json(key)}:${indent && ' '}${json(item)}`);
  const body = items.length > 0 ? inner + items.join(`,${inner}`) + outer : '';
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function wrong(wanted: string, value: Data, fix?: string): never {
  throw new TemplateError(`needs ${wanted}, not ${nameKind(value)}`, fix);
}

export function asText(value: Data): string {
  return typeof value === 'string' ? value : wrong('text', value, 'pass it through toString');
}

export function asInt(value: Data): number {
  return typeof value === 'bigint' ? Number(value) : wrong('an integer', value, 'pass it through int');
}

export function asList(value: Data): Data[] {
  return Array.isArray(value) ? value : wrong('a list', value);
}

export function asDict(value: Data): Dict {
  return value instanceof Map ? value : wrong('a map', value);
}

export function asBoolean(value: Data): boolean {
  return typeof value === 'boolean' ? value : wrong('a boolean', value);
}

/** A function of the template language. Its declared parameters are the arguments that it must get. */
export type TemplateFunction = (...args: Data[]) => Data;

export type FunctionTable = Readonly<Record<string, TemplateFunction>>;

const VARIADIC = new WeakSet<TemplateFunction>();

/** Marks a function that takes more arguments than it declares. */
export function variadic(action: TemplateFunction): TemplateFunction {
  VARIADIC.add(action);
  return action;
}

export function takes(action: TemplateFunction, count: number): boolean {
  return VARIADIC.has(action) ? count >= action.length : count === action.length;
}
