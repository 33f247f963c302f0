import type { JsonObject } from '../../base/json';
import { compare } from '../../base/sorting';
import { type BuiltCluster, defineRegistry } from '../../kernel/registry';

/** A protected host that the SSO proxy is to serve. */
export interface SsoRoute {
  readonly endpoint: string;
  readonly from: string;
  readonly to: string;
  /** The key under which users give the route's policy. */
  readonly policyKey?: string;
  readonly routeOptions?: JsonObject;
}

export const SSO_ROUTES = defineRegistry<SsoRoute>('flotilla/sso-routes');

/** The routes of a cluster's endpoints. */
export function ssoRoutes(cluster: BuiltCluster): SsoRoute[] {
  return cluster.all(SSO_ROUTES).sort((a, b) => compare(a.from, b.from));
}
