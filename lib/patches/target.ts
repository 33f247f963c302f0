import { stringAt } from '../base/json';
import { groupOf, type KubernetesObject, type StringMap } from '../kernel/kubernetes';
import { PatchError } from './patch-error';

/** Selects objects. All given fields must match; the first five are regular expressions for the whole value. */
export type PatchTarget = {
  /** The API group, such as `apps`. */
  readonly group?: string;
  /** The API version without its group, such as `v1`. */
  readonly version?: string;
  /** The kind, such as `Deployment|StatefulSet`. */
  readonly kind?: string;
  /** The object's name. */
  readonly name?: string;
  /** The object's namespace. */
  readonly namespace?: string;
  /** A selector as `kubectl -l` takes it, such as `app=web,tier in (a,b)`. */
  readonly labelSelector?: string;
  /** The same syntax, for annotations. */
  readonly annotationSelector?: string;
};

/** Tells whether a target selects an object. Throws a `PatchError` for a target that is not well-formed. */
export function targetMatcher(target: PatchTarget): (object: KubernetesObject) => boolean {
  const group = wholeMatcher(target, 'group');
  const version = wholeMatcher(target, 'version');
  const kind = wholeMatcher(target, 'kind');
  const name = wholeMatcher(target, 'name');
  const namespace = wholeMatcher(target, 'namespace');
  const labels = selectorMatcher(target.labelSelector ?? '');
  const annotations = selectorMatcher(target.annotationSelector ?? '');
  return (object) =>
    kind(object.kind) &&
    name(object.metadata.name) &&
    group(groupOf(object)) &&
    version(object.apiVersion.slice(object.apiVersion.indexOf('/') + 1)) &&
    namespace(object.metadata.namespace ?? '') &&
    labels(object.metadata.labels) &&
    annotations(object.metadata.annotations);
}

/** The expression that matches this text alone. */
export function literally(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

function wholeMatcher(target: PatchTarget, field: keyof PatchTarget): (text: string) => boolean {
  const pattern = target[field];
  if (!pattern) return () => true;
  if (literally(pattern) === pattern) return (text) => text === pattern;
  try {
    const { RE2JS } = require('re2js') as typeof import('re2js');
    const expression = RE2JS.compile(pattern);
    return (text) => expression.matches(text);
  } catch {
    throw new PatchError(`the target's ${field} is not a regular expression`, 'write ".*" for any text');
  }
}

const REQUIREMENT =
  /^(?:(?<not>!)\s*)?(?<key>\w[\w./-]*)(?:\s*(?<sign>==?|!=|<|>)\s*(?<value>[\w.-]*)|\s+(?<word>in|notin)\s*\((?<list>[\w\s.,-]*)\))?$/;

/** Tells whether labels fit a selector in `kubectl -l` syntax. Throws a `PatchError` for a malformed one. */
function selectorMatcher(selector: string): (labels: StringMap | undefined) => boolean {
  const requirements = selector.trim() === '' ? [] : selector.split(/,(?![^(]*\))/);
  const tests = requirements.map((requirement) => {
    const { not, key, sign, value = '', word, list } = REQUIREMENT.exec(requirement.trim())?.groups ?? {};
    if (key === undefined || (not && (sign || word))) {
      throw new PatchError(`"${requirement.trim()}" is not a selector`, 'write key=value, key!=value or key in (a,b)');
    }
    const values = list?.split(',').map((item) => item.trim()) ?? [value];
    return (labels: StringMap | undefined): boolean => {
      const actual = stringAt(labels, key);
      if (sign === '!=' || word === 'notin') return actual === undefined || !values.includes(actual);
      if (actual === undefined) return not !== undefined;
      if (sign === '<') return Number(actual) < Number(value);
      if (sign === '>') return Number(actual) > Number(value);
      return sign || word ? values.includes(actual) : not === undefined;
    };
  });
  return (labels) => tests.every((test) => test(labels));
}
