import type { Construct } from 'constructs';
import { environmentOf } from '../../kernel/environment';
import { CALLS } from './names';
import type { Traffic } from './traffic';
import type { Caller, ServiceName } from './traffic-map';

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
