import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  guardControllerLayout,
  type IngressControllerOptions,
  Release,
  Unit,
  withRole,
} from '../../addon';
import { NGINX_CHART, NGINX_NAMESPACE, nginxFacts, nginxTraffic } from './chart';
import { NGINX_SIZING } from './sizing';
import { nginxValues } from './values';

/** One ingress-nginx controller. Its webhook refuses every Ingress while it is down, whatever the class. */
export class IngressNginx extends Construct {
  constructor(scope: Construct, options: IngressControllerOptions) {
    const name = withRole('ingress-nginx', options.role);
    super(scope, name);
    addSizing(this, NGINX_SIZING);
    const namespace = NGINX_NAMESPACE;
    const unit = new Unit(this, name, { admits: ['networking.k8s.io/Ingress'], needsAddress: options.needsAddress });
    new Release(unit, name, {
      ...nginxFacts(options.role),
      namespace,
      chart: NGINX_CHART,
      values: nginxValues(options),
      overrides: options.overrides,
    });
    unit.makesAtRunTime({ kind: 'Secret', namespace, name: `${name}-admission` });
    allowTraffic(this, () => nginxTraffic(options.role, options.overrides?.values));
    guardControllerLayout(unit, 'nginx', options.role);
  }
}
