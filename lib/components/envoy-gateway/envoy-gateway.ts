import { Construct } from 'constructs';
import { addSizing, allowTraffic, type Placement, Release, type ReleaseOverrides, Unit } from '../../addon';
import { ENVOY_GATEWAY_CHART, ENVOY_GATEWAY_FACTS, envoyGatewayTraffic, ENVOY_NAMESPACE as namespace } from './chart';
import { addEnvoyMonitors } from './monitors';
import { ENVOY_GATEWAY_SIZING } from './sizing';

/** Envoy Gateway's controller, with the CRDs of the Gateway API. */
export class EnvoyGateway extends Construct {
  constructor(scope: Construct, placement: Placement, overrides: ReleaseOverrides) {
    super(scope, 'envoy-gateway');
    addSizing(this, ENVOY_GATEWAY_SIZING);
    // Only the controller takes its finalizer off a GatewayClass. Removed with one, it would leave the proxies serving.
    const unit = new Unit(this, 'envoy-gateway', { keep: true });
    new Release(unit, 'envoy-gateway', {
      ...ENVOY_GATEWAY_FACTS,
      namespace,
      chart: ENVOY_GATEWAY_CHART,
      values: {
        deployment: { pod: placement },
        certgen: { job: placement },
        // A webhook on the scheduling of pods, for zone-aware routing alone. It is a hook, so no uninstall removes it.
        topologyInjector: { enabled: false },
      },
      overrides,
    });
    unit.makesAtRunTime({ kind: 'Secret', namespace, name: 'envoy-gateway' });
    allowTraffic(this, envoyGatewayTraffic);
    addEnvoyMonitors(this);
  }
}
