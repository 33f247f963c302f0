import type { ReleaseOverrides } from '../../kernel/helm/chart-facts';
import type { StringMap } from '../../kernel/kubernetes';
import type { Placement } from '../../kernel/placement';
import type { Unit } from '../../kernel/unit';

/** Whether a controller is the only one of its type, or the internal or external one of a pair. */
export type ControllerRole = 'single' | 'external' | 'internal';

/** How clients reach a controller: its Service, and what they speak first. */
export interface Exposure {
  readonly type: 'NodePort' | 'LoadBalancer' | 'ClusterIP';
  readonly annotations?: StringMap;
  /** Absent for the type `ClusterIP`. */
  readonly externalTrafficPolicy?: 'Local' | 'Cluster';
  readonly loadBalancerSourceRanges?: readonly string[];
  readonly proxyProtocol: boolean;
}

export interface IngressControllerOptions {
  readonly role: ControllerRole;
  readonly exposure: Exposure;
  /** Whether its Service is a load balancer, by `exposure` or by the user's values. */
  readonly needsAddress: boolean;
  readonly placement: Placement;
  /** A Secret in the controller's namespace, for hosts that name no certificate. */
  readonly defaultCertificate?: string;
  readonly overrides?: ReleaseOverrides;
}

/** `ingress-nginx` for the only controller, `ingress-nginx-internal` for one of a pair. */
export function withRole(name: string, role: ControllerRole): string {
  return role === 'single' ? name : `${name}-${role}`;
}

/** Has `flotilla diff` stop at a change between one controller and a pair. */
export function guardControllerLayout(unit: Unit, family: string, role: ControllerRole): void {
  if (role === 'internal') return;
  unit.guard(
    `ingress.${family}.type`,
    role === 'single' ? 'single' : 'dual',
    'the controllers and their classes are replaced, so every Ingress of an old class goes dark until it names a new one',
  );
}
