import type { Construct } from 'constructs';
import { environmentOf } from '../../kernel/environment';
import type { Traffic } from './traffic';
import type { Caller, ServiceName } from './traffic-map';

/** One unit, so that a denial and its exceptions come and go together. */
export const NETWORK_POLICIES_UNIT = 'network-policies';

export const DEFAULT_DENY = 'flotilla-default-deny';
export const DNS_POLICY = 'flotilla-dns';

/** Loaded on first use: most clusters have no policies. */
function policies(scope: Construct): import('./policy-set').PolicySet | undefined {
  if (!environmentOf(scope).common.networkPoliciesEnabled) return undefined;
  return (require('./policy-set') as typeof import('./policy-set')).PolicySet.of(scope);
}

/** If the cluster has network policies, closes these pods' namespaces to all traffic that is not declared. */
export function allowTraffic(scope: Construct, traffic: () => readonly Traffic[]): void {
  policies(scope)?.add(scope, traffic());
}

/** Lets a caller reach a Service, if that is one of a component's. */
export function allowCall(scope: Construct, caller: Caller, service: ServiceName): void {
  policies(scope)?.map.calls.push({ caller, service });
}
