import type { Construct } from 'constructs';
import { environmentOf } from '../../kernel/environment';
import { apiOf, describeObject } from '../../kernel/kubernetes';
import { addCheck } from '../../kernel/phases';
import { servicesOf } from '../services';
import { INGRESS_API, isRoute } from './backends';
import { NGINX_PREFIX } from './basic-auth';
import { asksForLogin, classesOf, hasOwnLogin } from './final-ingress';

/** The annotations with which each controller is asked for a login. */
const LOGINS = {
  nginx: ['auth-type', 'auth-url', 'auth-tls-secret'].map((key) => `${NGINX_PREFIX}/${key}`),
  haproxy: ['haproxy.org', 'haproxy.com', 'ingress.kubernetes.io'].map((prefix) => `${prefix}/auth-type`),
};

/** Refuses an Ingress of the user's that asks one controller for a login, and is served by the other or has become a route. */
export function refuseIgnoredLogins(scope: Construct): void {
  addCheck(scope, (entries) => {
    const { controllers = {} } = servicesOf(scope).ingress ?? {};
    for (const { object, unit } of entries) {
      if (isRoute(object) && asksForLogin(object.metadata.annotations ?? {}) && !hasOwnLogin(object, entries)) {
        environmentOf(scope).report.error(
          `${describeObject(object)} would be served with no login, because a Gateway ignores an Ingress's auth annotations`,
          'give it a SecurityPolicy, put it behind Pomerium, or remove the annotations to open it',
        );
      }
      if (!unit.foreign || apiOf(object) !== INGRESS_API) continue;
      const asked = (keys: readonly string[]): string | undefined =>
        keys.find((key) => object.metadata.annotations?.[key] !== undefined);
      const ignored = asked([...LOGINS.nginx, ...LOGINS.haproxy]);
      for (const name of ignored ? classesOf(object) : []) {
        const controller = controllers[name];
        if ((controller !== 'nginx' && controller !== 'haproxy') || asked(LOGINS[controller])) continue;
        environmentOf(scope).report.error(
          `${describeObject(object)} would be served with no login, because the controller of class "${name}" ignores ${ignored}`,
          "give it the other controller's class, put it behind Pomerium, or remove the annotation to open it",
        );
      }
    }
  });
}
