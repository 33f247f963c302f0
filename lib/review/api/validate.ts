import { isDeepStrictEqual } from 'node:util';
import { RE2JS } from 're2js';
import type { FieldPath } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { VALUE_PLACEHOLDER } from '../../kernel/inventory';
import { OBJECT_META, resolved, type Schema } from './schema';

/** Why an API server would refuse a field. It never holds the field's value, which may be secret. */
export interface Violation {
  readonly path: FieldPath;
  readonly message: string;
  readonly fix?: string;
  readonly isUnknownField?: boolean;
}

const TYPES: Readonly<Record<string, { readonly name: string; readonly holds: (value: JsonValue) => boolean }>> = {
  string: { name: 'a string', holds: (value) => typeof value === 'string' },
  integer: { name: 'a whole number', holds: Number.isInteger },
  number: { name: 'a number', holds: (value) => typeof value === 'number' },
  boolean: { name: 'true or false', holds: (value) => typeof value === 'boolean' },
  array: { name: 'a list', holds: Array.isArray },
  object: { name: 'a map', holds: isJsonObject },
  intOrString: {
    name: 'a whole number or a string',
    holds: (value) => Number.isInteger(value) || typeof value === 'string',
  },
  quantity: {
    name: 'a quantity, such as 100m or 1Gi',
    holds: (value) =>
      typeof value !== 'object' &&
      /^\s*[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*$/.test(String(value)),
  },
};
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
/** Every object has these, whatever its CRD says. */
const ENVELOPE: Readonly<Record<string, Schema>> = { apiVersion: {}, kind: {}, metadata: OBJECT_META };

/**
 * The reasons for which server-side apply would reject an object. It ignores `status`, which an apply does not write.
 */
export function violationsOf(object: JsonObject, schema: Schema, isCustom: boolean): Violation[] {
  const found: Violation[] = [];

  const visit = (value: JsonValue, given: Schema, path: FieldPath, strictNulls: boolean): void => {
    const schema = resolved(given);
    const refuse = (message: string, fix?: string): void => void found.push({ path, message, fix });
    const type = TYPES[typeOf(schema)];
    if (value === null) {
      // Go's types take null for an absent field. A CRD's schema does so only where it says so, or has a default.
      if (strictNulls && type && !schema.nullable && schema.default === undefined) {
        refuse(`is null, and must be ${type.name}`, 'leave the field out');
      }
    } else if (typeof value === 'string' && value.includes(VALUE_PLACEHOLDER)) {
      // The real value is in a Secret.
    } else if (type && !type.holds(value)) {
      refuse(
        `must be ${type.name}`,
        schema.type === 'string' && typeof value !== 'object' ? 'put it in quotes' : undefined,
      );
    } else if (Array.isArray(value)) {
      for (const message of listProblems(value, schema)) refuse(message);
      for (const [index, item] of value.entries()) visit(item, schema.items ?? {}, [...path, index], strictNulls);
    } else if (isJsonObject(value)) {
      visitMap(value, schema, path, strictNulls);
    } else {
      const message = scalarProblem(value as string | number | boolean, schema);
      if (message) refuse(message);
    }
  };

  const visitMap = (map: JsonObject, schema: Schema, path: FieldPath, strictNulls: boolean): void => {
    const isResource = path.length === 0 || schema['x-kubernetes-embedded-resource'];
    const fields = isResource ? { ...schema.properties, ...ENVELOPE } : (schema.properties ?? {});
    const { additionalProperties: others, required = [] } = schema;
    const isOpen = schema.type === undefined || others === true || schema['x-kubernetes-preserve-unknown-fields'];
    for (const [key, value] of Object.entries(map)) {
      if (value === undefined || (path.length === 0 && key === 'status' && fields.status)) continue;
      const field = Object.hasOwn(fields, key) ? fields[key] : typeof others === 'object' ? others : undefined;
      if (field) visit(value, field, [...path, key], strictNulls && field !== OBJECT_META);
      else if (!isOpen) {
        const fix = didYouMean(key, Object.keys(fields)) ?? 'remove it';
        found.push({ path: [...path, key], message: 'unknown field', fix, isUnknownField: true });
      }
    }
    for (const key of required.filter((name) => map[name] === undefined && fields[name]?.default === undefined)) {
      found.push({ path: [...path, key], message: 'is required' });
    }
  };

  visitMap(object, schema, [], isCustom);
  return found;
}

function typeOf(schema: Schema): string {
  if (schema['x-kubernetes-int-or-string']) return 'intOrString';
  return schema.type ?? (schema.format === 'quantity' ? 'quantity' : '');
}

function scalarProblem(value: string | number | boolean, schema: Schema): string | undefined {
  const { minimum, maximum, minLength, maxLength, pattern, format } = schema;
  if (schema.enum && !schema.enum.includes(value)) {
    return `must be one of ${schema.enum.filter((one) => one !== '').join(', ')}`;
  }
  if (typeof value === 'number') return outOfRange(value, minimum, maximum, '');
  if (typeof value !== 'string') return undefined;
  if (format === 'byte' && !isBase64(value.replace(/[\r\n]/g, ''))) return 'must be base64';
  if (pattern !== undefined && !matches(schema, pattern, value)) return `must match ${pattern}`;
  return (minLength ?? maxLength) === undefined
    ? undefined
    : outOfRange([...value].length, minLength, maxLength, ' characters');
}

const compiled = new WeakMap<Schema, RE2JS>();

function matches(schema: Schema, pattern: string, text: string): boolean {
  const expression = compiled.get(schema) ?? RE2JS.compile(pattern);
  compiled.set(schema, expression);
  return expression.matcher(text).find();
}

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && BASE64.test(text);
}

function outOfRange(
  size: number,
  least: number | undefined,
  most: number | undefined,
  unit: string,
): string | undefined {
  const verb = unit ? 'have' : 'be';
  if (least !== undefined && size < least) return `must ${verb} at least ${least}${unit}`;
  return most !== undefined && size > most ? `must ${verb} at most ${most}${unit}` : undefined;
}

function listProblems(list: readonly JsonValue[], schema: Schema): string[] {
  const size = outOfRange(list.length, schema.minItems, schema.maxItems, ' items');
  const problems = size ? [size] : [];
  if (!['map', 'set'].includes(schema['x-kubernetes-list-type'] ?? '')) return problems;
  const keys = schema['x-kubernetes-list-map-keys'];
  const fields = resolved(schema.items ?? {}).properties ?? {};
  const identities = list.map((item) =>
    keys && isJsonObject(item) ? keys.map((key) => item[key] ?? fields[key]?.default) : item,
  );
  for (const [index, identity] of identities.entries()) {
    if (identity === null) problems.push(`item ${index} is empty`);
    const first = identities.findIndex((other) => isDeepStrictEqual(other, identity));
    if (first < index)
      problems.push(`items ${first} and ${index} ${keys ? `have the same ${keys.join(' and ')}` : 'are equal'}`);
  }
  return problems;
}
