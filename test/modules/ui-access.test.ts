import { parse } from 'yaml';
import { synthCluster } from '../../lib/testing';
import { ingress, LOGIN, sso } from '../support/edge';

const TYPES = ['none', 'single', 'dual'] as const;
const AUTH = {
  none: { provider: { type: 'none' } },
  basicAuth: { provider: { type: 'basicAuth', basicAuth: LOGIN } },
  sso: sso(),
};
const LOGIN_PAGES = ['login.example.com', 'pomerium.example.com'];
const OPENED = 'gpm.ops.example.com';

const CASES = TYPES.flatMap((nginx) =>
  TYPES.flatMap((haproxy) =>
    ['none', 'secret', 'certManager'].flatMap((provider) =>
      Object.keys(AUTH).flatMap((auth) =>
        ['none', 'prometheus', 'prometheusAgent'].map((monitoring) => ({ nginx, haproxy, provider, auth, monitoring })),
      ),
    ),
  ),
);

/** What stands in front of an Ingress's backend, read from the objects as its controller would. */
function loginOf(cluster, { metadata, spec }) {
  const [{ host, http }] = spec.rules;
  if (http.paths[0].backend.service.name === 'pomerium') {
    const { routes } = parse(cluster.find('ConfigMap', 'pomerium-policy').data['policy.yml']);
    const { policy } = routes.find(({ from }) => from === `https://${host}`);
    return policy[0].allow.and[0].authenticated_user ? 'sso' : 'none';
  }
  const proxy = cluster.all('Deployment').find((one) => one.metadata.name === http.paths[0].backend.service.name);
  const { 'nginx.ingress.kubernetes.io/auth-type': type, 'nginx.ingress.kubernetes.io/auth-secret': named } =
    spec.ingressClassName.startsWith('haproxy') ? ({} as any) : (metadata.annotations ?? {});
  const users = proxy?.spec.template.spec.volumes[0].secret.secretName ?? (type === 'basic' && named);
  const hasSecret = cluster.model.literalSecrets.some(
    (secret) => secret.metadata.namespace === metadata.namespace && secret.metadata.name === users,
  );
  return hasSecret ? 'basicAuth' : 'none';
}

test.each(CASES)(
  'nginx $nginx, HAProxy $haproxy, TLS $provider, auth $auth, monitoring $monitoring: no UI is open unless asked',
  ({ nginx, haproxy, provider, auth, monitoring }: any) => {
    const cluster = synthCluster({
      modules: {
        networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: 24 } },
        ingress: ingress({ nginx: { type: nginx, tls: { provider } }, haproxy: { type: haproxy, tls: { provider } } }),
        auth: AUTH[auth],
        monitoring: { type: monitoring },
        policy: {
          type: 'gatekeeper',
          gatekeeper: { installDefaultPolicies: false, enforcementAction: 'warn' },
          overrides: { ingresses: { gpm: { disableAuth: true } } },
        },
      },
    });
    const ingresses: any[] = cluster.all('Ingress');
    const logins = Object.fromEntries(
      ingresses
        .filter(({ spec }) => !LOGIN_PAGES.includes(spec.rules[0].host))
        .map((one) => [one.spec.rules[0].host, loginOf(cluster, one)]),
    );
    const uis = [
      'directory',
      'hubble',
      ...(monitoring === 'prometheus' ? ['alertmanager', 'grafana', 'prometheus'] : []),
    ];
    const expected = { ...Object.fromEntries(uis.map((name) => [`${name}.ops.example.com`, auth])), [OPENED]: 'none' };
    expect(logins).toEqual(nginx === 'none' && haproxy === 'none' ? {} : expected);

    const classes = cluster
      .all('HelmRelease')
      .map(({ spec }: any) => spec.values?.controller?.ingressClassResource?.name);
    for (const { metadata, spec } of ingresses) {
      expect(classes).toContain(spec.ingressClassName);
      expect(spec.tls !== undefined).toBe(provider !== 'none');
      expect(metadata.annotations?.['cert-manager.io/cluster-issuer']).toBe(
        provider === 'certManager' ? 'acme' : undefined,
      );
    }
    expect(cluster.objects.some(({ apiVersion }) => apiVersion.startsWith('monitoring.coreos.com'))).toBe(
      monitoring !== 'none',
    );
  },
);
