import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  type IngressOverride,
  type Placement,
  Release,
  type ReleaseOverrides,
  Unit,
  WebEndpoint,
} from '../../addon';
import { GATEKEEPER_NAMESPACE } from '../gatekeeper/chart';
import { servicePort } from '../recorded';
import { POLICY_MANAGER, POLICY_MANAGER_CHART, POLICY_MANAGER_FACTS, policyManagerTraffic } from './chart';
import { POLICY_MANAGER_SIZING } from './sizing';

export interface PolicyManagerOptions {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  readonly ingress?: IngressOverride;
}

/** The UI that shows Gatekeeper's constraints and their violations. */
export class GatekeeperPolicyManager extends Construct {
  constructor(scope: Construct, { placement, overrides, ingress }: PolicyManagerOptions) {
    super(scope, POLICY_MANAGER);
    addSizing(this, POLICY_MANAGER_SIZING);
    const namespace = GATEKEEPER_NAMESPACE;
    new Release(new Unit(this, POLICY_MANAGER, { after: ['gatekeeper'] }), POLICY_MANAGER, {
      ...POLICY_MANAGER_FACTS,
      namespace,
      chart: POLICY_MANAGER_CHART,
      values: placement,
      overrides,
    });
    allowTraffic(this, policyManagerTraffic);
    new WebEndpoint(this, 'gpm', {
      namespace,
      service: POLICY_MANAGER,
      port: servicePort(POLICY_MANAGER_CHART, POLICY_MANAGER),
      override: ingress,
      title: 'Gatekeeper Policy Manager',
      policyKey: 'gatekeeperPolicyManager',
    });
  }
}
