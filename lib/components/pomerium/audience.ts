import { isJsonObject, type JsonValue, listAt, valueAt } from '../../addon';

/** Who passes a route, from the fewest to the most. */
const AUDIENCES = ['chosen', 'signed-in', 'anyone'] as const;
export type Audience = (typeof AUDIENCES)[number];

/** The criteria that let some callers in and not others. A path, a method or a date is the same for all. */
const CHOOSING = /^(claims?|email|domain|user|groups|client_certificate|device|record|reject)([/:]|$)/;

function widest(audiences: readonly Audience[]): Audience {
  return AUDIENCES.findLast((one) => audiences.includes(one)) ?? 'chosen';
}

function narrowest(audiences: readonly Audience[]): Audience {
  return AUDIENCES.find((one) => audiences.includes(one)) ?? 'chosen';
}

/** The policy language takes one item in place of a list of them. */
function itemsOf(value: JsonValue | undefined): readonly JsonValue[] {
  return Array.isArray(value) ? value : value ? [value] : [];
}

function criteriaOf(rule: JsonValue, operator: string): Audience[] {
  return itemsOf(valueAt(rule, 'allow', operator))
    .flatMap((criterion) => Object.keys(isJsonObject(criterion) ? criterion : {}))
    .map((name) => (CHOOSING.test(name) ? 'chosen' : name === 'authenticated_user' ? 'signed-in' : 'anyone'));
}

/** Who passes a route at most. Its rules and their operators add up; what a deny rule takes away is not counted. */
export function audienceOf(route: JsonValue): Audience {
  if (valueAt(route, 'allow_public_unauthenticated_access')) return 'anyone';
  const rules = itemsOf(valueAt(route, 'policy')).flatMap((rule): Audience[] => [
    narrowest(criteriaOf(rule, 'and')),
    ...criteriaOf(rule, 'or'),
    ...(['not', 'nor'].some((operator) => criteriaOf(rule, operator).length > 0) ? (['anyone'] as const) : []),
  ]);
  return widest([...rules, valueAt(route, 'allow_any_authenticated_user') ? 'signed-in' : 'chosen']);
}

/** Whether a route proxies to the Service of this URL. */
export function proxiesTo(route: JsonValue, url: string): boolean {
  const service = (address: string): string =>
    address
      .replace(/^\w+:\/\//, '')
      .split(/[.:/]/, 2)
      .join('.');
  return [valueAt(route, 'to'), ...listAt(route, 'to')].some(
    (to) => typeof to === 'string' && service(to) === service(url),
  );
}
