import type { Construct } from 'constructs';
import { environmentOf } from '../../kernel/environment';
import { defineRegistry } from '../../kernel/registry';
import type { Traffic } from './traffic';
import type { Call, Caller, ServiceName } from './traffic-map';

/** One unit, so that a denial and its exceptions come and go together. */
export const NETWORK_POLICIES_UNIT = 'network-policies';

export const DEFAULT_DENY = 'flotilla-default-deny';
export const DNS_POLICY = 'flotilla-dns';

export const CALLS = defineRegistry<Call>('flotilla/calls');

/** If the cluster has network policies, denies all traffic in these pods' namespaces but what is declared. */
export function allowTraffic(scope: Construct, traffic: () => readonly Traffic[]): void {
  if (!environmentOf(scope).common.networkPoliciesEnabled) return;
  // Loaded on first use: most clusters have no policies.
  (require('./policy-set') as typeof import('./policy-set')).addPolicies(scope, traffic());
}

/** Lets a caller reach a Service that `allowTraffic` has declared. */
export function allowCall(scope: Construct, caller: Caller, service: ServiceName): void {
  if (environmentOf(scope).common.networkPoliciesEnabled) CALLS.add(scope, { caller, service });
}
