import type { Construct } from 'constructs';
import { holdsConcealed, type JsonObject, literalCredentials, type SsoRoute } from '../../addon';
import type { PomeriumConfig, RoutePolicy } from './props';

export const ANYONE_SIGNED_IN: RoutePolicy = [{ allow: { and: [{ authenticated_user: true }] } }];
export const NOBODY: RoutePolicy = [{ deny: { or: [{ accept: true }] } }];

const SECRET_FIELD = /^(idp_client_secret|kubernetes_service_account_token|tls_client_key)$/i;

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

/** Pomerium expands no variable in a route. The first match wins, so the routes of one host stay together. */
export function splitRoutes(
  scope: Construct,
  routes: readonly JsonObject[],
): { plain: JsonObject[]; secret: JsonObject[] } {
  const holdsSecret = (route: JsonObject): boolean =>
    holdsConcealed(route) ||
    Object.keys(route).some((key) => SECRET_FIELD.test(key) && route[key] !== undefined) ||
    literalCredentials(scope, route).length > 0;
  const hosts = new Set(routes.filter(holdsSecret).map(({ from }) => from));
  return { plain: routes.filter(({ from }) => !hosts.has(from)), secret: routes.filter(({ from }) => hosts.has(from)) };
}
