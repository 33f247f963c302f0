import type { ErrorObject } from 'ajv';
import type { FieldPath } from '../diagnostics';
import { didYouMean, nearest } from '../suggest';
import { formatNamed } from './formats';
import { choicesOf, fitsType, jsonTypeOf, type Schema } from './schema';

/** One cause for which a value does not fit its schema. */
export interface Problem {
  readonly path: FieldPath;
  readonly message: string;
  readonly fix?: string;
  /** The offending value, to be shown unless the field is secret. */
  readonly shown?: string;
  /** The field is required and absent. */
  readonly isMissing?: boolean;
  /** For an unknown key, the known ones that the user may have meant. */
  readonly meant?: readonly string[];
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'a string',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  object: 'a map',
  array: 'a list',
  null: 'null',
  undefined: 'undefined',
};
const LONGEST_SHOWN = 80;

/** Words for one of Ajv's errors, which must have been made with `verbose`. */
export function explain(error: ErrorObject, path: FieldPath): Problem {
  const schema = error.parentSchema as Schema;
  switch (error.keyword) {
    case 'additionalProperties':
      return unknownKey(error.params.additionalProperty, Object.keys(schema.properties ?? {}), path);
    case 'required':
      return missing([...path, error.params.missingProperty], schema.properties?.[error.params.missingProperty]);
    case 'type':
    case 'enum':
    case 'const':
      return noFormFits([schema], error.data, path);
    case 'format':
      return { path, message: `must be ${formatNamed(error.params.format).expected}`, shown: show(error.data) };
    default:
      return { path, message: error.message?.replace('NOT', 'not') ?? `breaks the rule ${error.keyword}` };
  }
}

export function missing(path: FieldPath, schema: Schema | undefined): Problem {
  const known = schema?.type !== undefined || schema?.enum !== undefined;
  return { path, isMissing: true, message: 'is required', fix: known ? `set it to ${describe([schema])}` : 'add it' };
}

/** For a value that has the type of none of the forms, or is none of their choices. */
export function noFormFits(forms: readonly Schema[], value: unknown, path: FieldPath): Problem {
  const message = `must be ${describe(forms)}`;
  const choices = forms.flatMap((form) => choicesOf(form) ?? []).map(String);
  if (forms.some((form) => choicesOf(form) && fitsType(form, value))) {
    return { path, message, shown: show(value), fix: didYouMean(String(value), choices) };
  }
  const actual = jsonTypeOf(value);
  if (actual === 'object' && forms.some((form) => form.type === 'object')) return { path, message };
  const found = actual === 'boolean' ? 'a boolean' : (TYPE_NAMES[actual] ?? `a ${actual}`);
  return { path, message: `${message}, not ${found}`, fix: retypeFix(forms, value) };
}

function retypeFix(forms: readonly Schema[], value: unknown): string | undefined {
  const takes = (sample: unknown): boolean => forms.some((form) => fitsType(form, sample));
  if (value === null) return 'give it a value, or leave it out if it is optional';
  if (typeof value === 'string' && /^(true|false)$/.test(value) && takes(true)) return 'remove the quotes';
  if (typeof value === 'string' && /^-?\d+$/.test(value) && takes(0)) return 'remove the quotes';
  if (typeof value !== 'object' && takes('')) return 'put the value in quotes';
  return takes([]) ? 'write it as a list' : undefined;
}

function unknownKey(key: string, known: readonly string[], path: FieldPath): Problem {
  const allowed = known.length > 0 ? `the fields here are ${known.join(', ')}` : 'nothing can be set here';
  return {
    path: [...path, key],
    message: `unknown field; ${allowed}`,
    fix: didYouMean(key, known) ?? 'remove it',
    meant: nearest(key, known).slice(0, 1),
  };
}

function describe(forms: readonly Schema[]): string {
  const words = forms.flatMap((form) => {
    const choices = choicesOf(form);
    if (choices) return choices.map((choice) => JSON.stringify(choice));
    if (form.required?.length) return `a map with ${form.required.join(' and ')}`;
    return [form.type ?? []].flat().map((type) => TYPE_NAMES[type] ?? type);
  });
  const distinct = [...new Set(words)];
  return distinct.length > 1 ? `${distinct.slice(0, -1).join(', ')} or ${distinct.at(-1)}` : distinct.join('');
}

/** A URL's user part and query often hold a credential, whatever the field. */
function show(value: unknown): string | undefined {
  const text = typeof value === 'object' ? undefined : JSON.stringify(value);
  return text !== undefined && text.length <= LONGEST_SHOWN && !/:.*@|\?.*=/.test(text) ? text : undefined;
}
