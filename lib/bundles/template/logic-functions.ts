import { asBoolean, asText, type Data, type FunctionTable, isTrue, kindOf, nameKind, variadic } from './data';
import { TemplateError } from './limits';

function mismatch(a: Data, b: Data): never {
  const fix = 'labels are text and numbers of .ClusterValues are floats: convert with int, float64 or toString';
  throw new TemplateError(`cannot compare ${nameKind(a)} with ${nameKind(b)}`, fix);
}

function equal(a: Data, b: Data): boolean {
  if (a === null || b === null) return a === b;
  return typeof a === typeof b && typeof a !== 'object' ? a === b : mismatch(a, b);
}

function less(a: Data, b: Data): boolean {
  if (typeof a !== typeof b || typeof a === 'object' || typeof a === 'boolean') mismatch(a, b);
  return a < (b as typeof a);
}

export const LOGIC_FUNCTIONS: FunctionTable = {
  and: variadic((first, ...rest) => rest.reduce((left, right) => (isTrue(left) ? right : left), first)),
  or: variadic((first, ...rest) => rest.reduce((left, right) => (isTrue(left) ? left : right), first)),
  not: (value) => !isTrue(value),
  eq: variadic((a, b, ...more) => [b, ...more].some((other) => equal(a, other))),
  ne: (a, b) => !equal(a, b),
  lt: less,
  le: (a, b) => less(a, b) || a === b,
  gt: (a, b) => !less(a, b) && a !== b,
  ge: (a, b) => !less(a, b),
  default: variadic((fallback, given = null) => (isTrue(given) ? given : fallback)),
  empty: (value) => !isTrue(value),
  coalesce: variadic((...values) => values.find(isTrue) ?? null),
  all: variadic((...values) => values.every(isTrue)),
  any: variadic((...values) => values.some(isTrue)),
  ternary: (yes, no, condition) => (asBoolean(condition) ? yes : no),
  kindIs: (kind, value) => asText(kind) === kindOf(value),
  fail(message) {
    throw new TemplateError(`is called: ${asText(message)}`);
  },
};
