import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  guardControllerLayout,
  type IngressControllerOptions,
  Release,
  Unit,
} from '../../addon';
import { HAPROXY_APIS, HAPROXY_CHART, HAPROXY_NAMESPACE, haproxyFacts, haproxyName, haproxyTraffic } from './chart';
import { HAPROXY_SIZING } from './sizing';
import { haproxyValues } from './values';

/** One HAProxy ingress controller. */
export class Haproxy extends Construct {
  constructor(scope: Construct, options: IngressControllerOptions) {
    const { role, overrides } = options;
    const name = haproxyName(role);
    super(scope, name);
    addSizing(this, HAPROXY_SIZING);
    // Both releases of a pair write the same CRDs from a hook that gets one try, so they take turns.
    const turn = role === 'internal' ? { after: [haproxyName('external')] } : { provides: HAPROXY_APIS };
    const unit = new Unit(this, name, { ...turn, needsAddress: options.needsAddress });
    new Release(unit, name, {
      ...haproxyFacts(role),
      namespace: HAPROXY_NAMESPACE,
      chart: HAPROXY_CHART,
      values: haproxyValues(options),
      overrides,
    });
    allowTraffic(this, () => haproxyTraffic(role, overrides?.values));
    guardControllerLayout(unit, 'haproxy', role);
  }
}
