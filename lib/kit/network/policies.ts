import type { Construct } from 'constructs';
import { environmentOf } from '../../kernel/environment';
import type { ServiceName } from '../web/backends';
import { CALLS, UNENFORCED } from './names';
import type { Traffic } from './traffic';
import type { Caller } from './traffic-map';

/** If the cluster has network policies, denies all traffic in these pods' namespaces but what is declared. */
export function allowTraffic(scope: Construct, traffic: () => readonly Traffic[]): void {
  if (environmentOf(scope).common.networkPoliciesEnabled) policySet().addPolicies(scope, traffic());
  else UNENFORCED.add(scope, traffic);
}

/**
 * As `allowTraffic`, for a program with no login that deletes data or runs commands. Only the declared callers reach its
 * Services even without network policies, unless the user has turned those off in writing.
 */
export function guardTraffic(scope: Construct, traffic: () => readonly Traffic[]): void {
  allowTraffic(scope, traffic);
  if (environmentOf(scope).common.networkPoliciesEnabled === undefined) policySet().addGuards(scope, traffic());
}

/** Lets a caller reach a Service that `allowTraffic` has declared. */
export function allowCall(scope: Construct, caller: Caller, service: ServiceName): void {
  CALLS.add(scope, { caller, service });
}

/** Loaded on first use: most clusters have no policies. */
function policySet(): typeof import('./policy-set') {
  return require('./policy-set');
}
