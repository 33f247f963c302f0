import { type JsonObject, mapAt, type SsoRoute, valueAt } from '../../addon';
import type { DefaultRoutesPolicy, RoutePolicy } from './props';

const ANYONE_SIGNED_IN: RoutePolicy = [{ allow: { and: [{ authenticated_user: true }] } }];

const SECRET_FIELDS = [
  ['idp_client_secret'],
  ['kubernetes_service_account_token'],
  ['tls_client_key'],
  ['mcp', 'server', 'upstream_oauth2', 'client_secret'],
];
const SECRET_HEADER = /authorization|cookie|token|secret|password|api-?key/i;
/** Pomerium fills these in for each request, so the config holds no value. */
const SUBSTITUTED = /^(Bearer )?\$\{?pomerium\.[\w.]+\}?$/;

/** The routes to the modules' UIs. */
export function builtInRoutes(routes: readonly SsoRoute[], policies: DefaultRoutesPolicy = {}): JsonObject[] {
  const byKey: Readonly<Record<string, RoutePolicy | undefined>> = {
    ...policies,
    ingressForecastle: policies.ingressForecastle?.length
      ? policies.ingressForecastle
      : policies.ingressNgnixForecastle,
  };
  return routes.map(({ from, to, policyKey = '', routeOptions }) => ({
    ...routeOptions,
    from,
    to,
    policy: byKey[policyKey]?.length ? byKey[policyKey] : ANYONE_SIGNED_IN,
  }));
}

function holdsSecret(route: JsonObject): boolean {
  return (
    SECRET_FIELDS.some((path) => valueAt(route, ...path) !== undefined) ||
    Object.entries(mapAt(route, 'set_request_headers')).some(
      ([header, value]) => SECRET_HEADER.test(header) && !SUBSTITUTED.test(String(value)),
    )
  );
}

/** Pomerium expands no variable in a route. The first match wins, so the routes of one host stay together. */
export function splitRoutes(routes: readonly JsonObject[]): { plain: JsonObject[]; secret: JsonObject[] } {
  const hosts = new Set(routes.filter(holdsSecret).map(({ from }) => from));
  return { plain: routes.filter(({ from }) => !hosts.has(from)), secret: routes.filter(({ from }) => hosts.has(from)) };
}
