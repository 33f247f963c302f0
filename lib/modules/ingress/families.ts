import type { Construct } from 'constructs';
import type { ControllerRole, IngressControllerOptions } from '../../addon';
import { HAPROXY_NAMESPACE, haproxyClass } from '../../components/haproxy/chart';
import { Haproxy } from '../../components/haproxy/haproxy';
import { addHaproxyMonitors } from '../../components/haproxy/monitors';
import { NGINX_NAMESPACE, nginxClass } from '../../components/ingress-nginx/chart';
import { IngressNginx } from '../../components/ingress-nginx/ingress-nginx';
import { addNginxMonitors } from '../../components/ingress-nginx/monitors';
import type { IngressConfig, IngressControllerConfig } from './props';

/** A type of ingress controller that the module can install. */
export interface Family {
  /** Its field in the props. */
  readonly key: 'nginx' | 'haproxy';
  readonly namespace: string;
  /** The Secret of its default certificate. */
  readonly certificateName: string;
  readonly Controller: new (scope: Construct, options: IngressControllerOptions) => Construct;
  classOf(role: ControllerRole): string;
  addMonitors(scope: Construct): void;
}

/** In the order in which they are chosen to serve the UIs. */
export const FAMILIES: readonly Family[] = [
  {
    key: 'nginx',
    namespace: NGINX_NAMESPACE,
    certificateName: 'ingress-nginx-global-tls-cert',
    Controller: IngressNginx,
    classOf: nginxClass,
    addMonitors: addNginxMonitors,
  },
  {
    key: 'haproxy',
    namespace: HAPROXY_NAMESPACE,
    certificateName: 'haproxy-ingress-global-tls-cert',
    Controller: Haproxy,
    classOf: haproxyClass,
    addMonitors: addHaproxyMonitors,
  },
];

export interface InstalledFamily extends Family {
  readonly config: IngressControllerConfig;
  readonly roles: readonly ControllerRole[];
}

/** The one that faces outward comes first. */
export function rolesOf(type: 'single' | 'dual'): ControllerRole[] {
  return type === 'dual' ? ['external', 'internal'] : ['single'];
}

export function installedFamilies(ingress: IngressConfig): InstalledFamily[] {
  return FAMILIES.flatMap((family): InstalledFamily[] => {
    const config = ingress[family.key];
    if (!config || config.type === 'none') return [];
    return [{ ...family, config, roles: rolesOf(config.type) }];
  });
}
