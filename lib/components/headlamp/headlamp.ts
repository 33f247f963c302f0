import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  declareOwnLogin,
  type IngressOverride,
  type JsonObject,
  type Placement,
  Release,
  Unit,
  valueAt,
  WebEndpoint,
} from '../../addon';
import { servicePort } from '../recorded';
import { accessOf } from './access';
import { HEADLAMP, HEADLAMP_CHART, HEADLAMP_FACTS, HEADLAMP_SIZING, headlampTraffic } from './chart';
import type { HeadlampConfig } from './props';

const ENDPOINT = 'dashboard';

/** Pomerium fills the variable in. Headlamp passes the token on to the API server, which is what checks it. */
const ROUTE: JsonObject = {
  allow_websockets: true,
  preserve_host_header: true,
  set_request_headers: { 'X-Forwarded-Id-Token': '${pomerium.id_token}' },
};

export interface HeadlampOptions {
  readonly config: HeadlampConfig;
  readonly placement: Placement;
  readonly ingress?: IngressOverride;
}

/** Headlamp, a web UI for Kubernetes. */
export class Headlamp extends Construct {
  constructor(scope: Construct, { config, placement, ingress }: HeadlampOptions) {
    super(scope, HEADLAMP);
    addSizing(this, HEADLAMP_SIZING);
    const namespace = HEADLAMP;
    const sso = config.type === 'sso';
    const unit = new Unit(this, HEADLAMP).add(...accessOf(config));
    new Release(unit, HEADLAMP, {
      ...HEADLAMP_FACTS,
      namespace,
      chart: HEADLAMP_CHART,
      values: {
        ...placement,
        // The chart would make its service account a cluster-admin.
        clusterRoleBinding: { create: false },
        config: { oidc: { secret: { create: false } }, extraArgs: sso ? ['-proxy-auth=true'] : undefined },
      },
      overrides: config,
    });
    allowTraffic(this, headlampTraffic);
    declareOwnLogin(this, { release: HEADLAMP, under: '', turnedOff, endpoints: sso ? [] : [ENDPOINT] });
    new WebEndpoint(this, ENDPOINT, {
      namespace,
      service: HEADLAMP,
      port: servicePort(HEADLAMP_CHART, HEADLAMP),
      ingressName: HEADLAMP,
      override: ingress,
      ownLogin: !sso,
      title: 'Headlamp',
      policyKey: HEADLAMP,
      routeOptions: ROUTE,
    });
  }
}

function turnedOff(values: JsonObject): string | undefined {
  return valueAt(values, 'config', 'unsafeUseServiceAccountToken')
    ? 'config.unsafeUseServiceAccountToken gives every visitor the rights of its service account'
    : undefined;
}
