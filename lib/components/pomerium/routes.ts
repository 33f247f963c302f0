import { type JsonObject, mapAt, type SsoRoute, valueAt } from '../../addon';
import type { PomeriumConfig, RoutePolicy } from './props';

export const ANYONE_SIGNED_IN: RoutePolicy = [{ allow: { and: [{ authenticated_user: true }] } }];
export const NOBODY: RoutePolicy = [{ deny: { or: [{ accept: true }] } }];

const SECRET_FIELDS = [
  ['idp_client_secret'],
  ['kubernetes_service_account_token'],
  ['tls_client_key'],
  ['mcp', 'server', 'upstream_oauth2', 'client_secret'],
];
const SECRET_HEADER = /authorization|cookie|token|secret|password|api-?key/i;
/** Pomerium fills these in for each request, so the config holds no value. */
const SUBSTITUTED = /^(Bearer )?\$\{?pomerium\.[\w.]+\}?$/;

/** The policy that the user gave for a UI, if any. */
export function policyOf({ policyKey = '' }: SsoRoute, config: PomeriumConfig): RoutePolicy | undefined {
  const policies: Readonly<Record<string, RoutePolicy | undefined>> = { ...config.defaultRoutesPolicy };
  const olderName = policyKey === 'ingressForecastle' ? policies.ingressNgnixForecastle : undefined;
  return [policies[policyKey], olderName, config.defaultPolicy].find((policy) => policy?.length);
}

/** The routes to the modules' UIs. `fallback` is for those that the user gave no policy. */
export function builtInRoutes(
  routes: readonly SsoRoute[],
  config: PomeriumConfig,
  fallback: RoutePolicy,
): JsonObject[] {
  return routes.map((route) => ({
    ...route.routeOptions,
    from: route.from,
    to: route.to,
    policy: policyOf(route, config) ?? fallback,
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
