import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  GATEWAY_API,
  hasGateway,
  type IngressOverride,
  type Placement,
  Release,
  type ReleaseOverrides,
  Unit,
  WebEndpoint,
} from '../../addon';
import { servicePort } from '../recorded';
import { FORECASTLE_CHART, FORECASTLE_FACTS, FORECASTLE_NAMESPACE, forecastleTraffic } from './chart';
import { FORECASTLE_SIZING } from './sizing';

export interface ForecastleOptions {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  readonly ingress?: IngressOverride;
}

/** The directory of UIs, which lists every Ingress and HTTPRoute that asks for it. */
export class Forecastle extends Construct {
  constructor(scope: Construct, { placement, overrides, ingress }: ForecastleOptions) {
    super(scope, 'forecastle');
    addSizing(this, FORECASTLE_SIZING);
    const namespace = FORECASTLE_NAMESPACE;
    const config = { title: 'Directory', crdEnabled: true, namespaceSelector: { any: true, matchNames: [] } };
    // It looks for the Gateway API only when it starts, so it comes after that, and restarts when a Gateway is added.
    const needs = hasGateway(this) ? [GATEWAY_API] : undefined;
    const pod = needs && { annotations: { 'flotilla/lists-routes': 'true' } };
    new Release(new Unit(this, 'forecastle', { needs }), 'forecastle', {
      ...FORECASTLE_FACTS,
      namespace,
      chart: FORECASTLE_CHART,
      values: { forecastle: { config, deployment: placement, pod } },
      overrides,
    });
    allowTraffic(this, forecastleTraffic);
    new WebEndpoint(this, 'directory', {
      namespace,
      service: 'forecastle',
      port: servicePort(FORECASTLE_CHART, 'forecastle'),
      ingressName: 'forecastle',
      override: ingress,
      policyKey: 'ingressForecastle',
    });
  }
}
