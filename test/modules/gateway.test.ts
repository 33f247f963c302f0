import { ClusterChart } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';
import { project } from '../secrets/project';
import { ISSUER, ingress, requiredSecrets, sso } from '../support/edge';
import { flotilla } from '../support/output';
import { gatewayOnly, ownObjects, ownRoute, ZONES } from '../support/platform';

const monitoring = { type: 'prometheus' } as const;
const THEIRS = { type: 'existing', existing: { name: 'edge', namespace: 'infra', httpsListener: 'secure' } };
const synth = (modules: object, more = {}): any => synthCluster({ modules: { monitoring, ...modules }, ...more });
const listenersOf = (cluster: any, name = 'gateway') =>
  cluster.find('Gateway', name).spec.listeners.map(({ port, hostname = 'any' }) => `${port} ${hostname}`);
const solversOf = (cluster: any) => cluster.find('ClusterIssuer', 'acme').spec.acme.solvers;

describe('with only a Gateway', () => {
  const cluster = synth({ ingress: gatewayOnly({ hosts: ['shop.example.com'] }) });

  test('every endpoint is a route, with the same URL, login and Secrets as on HAProxy', () => {
    const onHaproxy = synth({ ingress: ingress() });
    expect(cluster.all('Ingress')).toEqual([]);
    expect(cluster.inventory.endpoints).toEqual(onHaproxy.inventory.endpoints);
    expect(requiredSecrets(cluster)).toEqual(requiredSecrets(onHaproxy));
    expect(cluster.all('HTTPRoute')).toHaveLength(2 * onHaproxy.all('Ingress').length);
  });

  test('a UI is in the directory once', () => {
    const listed = cluster
      .all('HTTPRoute')
      .map(({ metadata }) => metadata.annotations?.['forecastle.stakater.com/url']);
    expect(listed.filter((url) => url?.includes('grafana'))).toEqual(['https://grafana.ops.example.com']);
  });

  test('each host has a listener and a certificate', () => {
    const certificates = cluster.all('Certificate').map(({ spec }) => [spec.dnsNames[0], spec.secretName]);
    const secure = cluster.find('Gateway', 'gateway').spec.listeners.slice(1);
    expect(secure.map(({ hostname, tls }) => [hostname, tls.certificateRefs[0].name]).sort()).toEqual(
      certificates.sort(),
    );
    expect(listenersOf(cluster)).toEqual(
      expect.arrayContaining(['443 shop.example.com', '443 grafana.ops.example.com']),
    );
  });

  test('challenges are answered on it, and what reads routes comes after their CRDs', () => {
    expect(solversOf(cluster)).toEqual([
      { http01: { gatewayHTTPRoute: { parentRefs: [expect.objectContaining({ name: 'gateway', port: 80 })] } } },
    ]);
    for (const unit of ['cert-manager', 'forecastle']) expect(cluster.unit(unit).dependsOn).toContain('envoy-gateway');
  });
});

test('a wildcard leaves a listener only for each host that it does not cover', () => {
  const cluster = synth({
    ingress: gatewayOnly({ tls: { provider: 'wildcard' }, service: { type: 'LoadBalancer' } }),
    dns: { zones: { public: ZONES.aws } },
    auth: sso(),
  });
  expect(listenersOf(cluster)).toEqual([
    '80 any',
    '443 *.ops.example.com',
    '443 login.example.com',
    '443 pomerium.example.com',
  ]);
  expect(cluster.values('external-dns-public').sources).toContain('gateway-httproute');
});

test('a pair has the login pages outside and the UIs inside', () => {
  const cluster = synth({
    ingress: gatewayOnly({ type: 'dual', external: { hosts: ['shop.example.com'] } }),
    auth: sso(),
  });
  expect(listenersOf(cluster, 'gateway-external').slice(1)).toEqual(
    ['login', 'pomerium', 'shop'].map((name) => `443 ${name}.example.com`),
  );
  expect(listenersOf(cluster, 'gateway-internal')).toContain('443 grafana.ops.example.com');
});

describe("the user's Gateway", () => {
  test('gets routes with a login, and nothing is installed for it', () => {
    const cluster = synth({ ingress: gatewayOnly(THEIRS, { certManager: undefined }) });
    expect(cluster.find('HTTPRoute', 'grafana').spec).toMatchObject({
      parentRefs: [{ name: 'edge', namespace: 'infra', sectionName: 'secure' }],
      rules: [{ backendRefs: [{ name: 'grafana-login' }] }],
    });
    expect(cluster.inventory.units.filter(({ name }) => name.includes('gateway'))).toEqual([]);
  });

  test('may come from a chart, which then waits for nothing that needs its CRDs', () => {
    const releases = [{ name: 'mesh', namespace: 'mesh', chart: 'oci://registry.example.com/mesh', version: '1.0.0' }];
    const cluster = synth({ ingress: gatewayOnly(THEIRS) }, { plugins: { helm: { releases } } });
    expect(cluster.unit('helm-mesh-mesh').dependsOn).not.toContain('cert-manager');
  });
});

describe('beside HAProxy', () => {
  const both = (more = {}) => ingress({ gateway: { type: 'single' }, ...more });
  const moved = { infrastructureIngressController: 'gateway' };
  const routed = (cluster: any) => cluster.all('HTTPRoute').map(({ metadata }) => metadata.name);

  test('the UIs stay until they are moved, one or all', () => {
    expect(routed(synth({ ingress: both() }))).toEqual([]);
    const one = { ...monitoring, overrides: { ingresses: { grafana: { ingressClass: 'gateway' } } } };
    expect(routed(synth({ ingress: both(), monitoring: one }))).toEqual(['grafana', 'grafana-redirect']);
    expect(synth({ ingress: both(moved) }).all('Ingress')).toEqual([]);
  });

  test("only the Gateway's certificates are validated on the Gateway", () => {
    const cluster = synth({ ingress: both(moved) });
    const [onIngress, onGateway] = solversOf(cluster);
    expect(onIngress).toEqual({ http01: { ingress: { ingressClassName: 'haproxy' } } });
    expect(cluster.all('Certificate')[0].metadata.labels).toEqual(onGateway.selector.matchLabels);
  });

  test('the move passes the gate, and a change to a pair does not', async () => {
    const [before, after, pair] = [ingress(), both(moved), both({ ...moved, gateway: { type: 'dual' } })].map((one) =>
      project((app) => new ClusterChart(app, 'prod', { modules: { ingress: one, monitoring } })).at('dist'),
    );
    expect(await flotilla('diff', before, after, '--no-render')).toMatchObject({ status: 0 });
    expect((await flotilla('diff', after, pair, '--no-render')).status).toBe(3);
  });
});

describe('it fails closed', () => {
  const grafana = { name: 'grafana', port: 3000 };
  const patched = (name: string, path: string, value: object) => () => {
    const target = { kind: 'HTTPRoute', name };
    const patches = [{ target, patch: JSON.stringify([{ op: 'add', path, value }]) }];
    return synth({ ingress: gatewayOnly() }, { customPatches: { patches } });
  };

  test.each([
    ['another backend', 'grafana', '/spec/rules/0/backendRefs/-', grafana],
    [
      'a mirror',
      'grafana',
      '/spec/rules/0/filters',
      [{ type: 'RequestMirror', requestMirror: { backendRef: grafana } }],
    ],
    ['a rule of the redirect', 'grafana-redirect', '/spec/rules/-', { backendRefs: [grafana] }],
  ])('a patch that adds %s is refused', (_, name, path, value) => {
    expect(patched(name, path, value)).toThrow('the UI grafana would be served with no login');
  });

  test("a route of the user's to a UI is open, and stops the gate, unless a policy gives it a login", async () => {
    const route = ownRoute({ namespace: 'monitoring', backend: grafana });
    const policy = {
      apiVersion: 'gateway.envoyproxy.io/v1alpha1',
      kind: 'SecurityPolicy',
      metadata: { name: 'own', namespace: 'monitoring' },
      spec: { targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', name: 'own' }], oidc: {} },
    };
    const modules = { ingress: gatewayOnly(), monitoring };
    const [before, open, closed] = [{}, ownObjects(route), ownObjects(route, policy)].map((own) =>
      project((app) => new ClusterChart(app, 'prod', { modules, ...own })).at('dist'),
    );
    const { status, stdout } = await flotilla('diff', before, open, '--no-render');
    expect([status, stdout]).toEqual([3, expect.stringContaining('it leads past the login of grafana')]);
    expect((await flotilla('diff', before, closed, '--no-render')).status).toBe(0);
  });

  test("a route with an Ingress's auth annotations is refused", () => {
    const route = ownRoute({ annotations: { 'nginx.ingress.kubernetes.io/auth-type': 'basic' } });
    expect(() => synth({ ingress: gatewayOnly() }, ownObjects(route))).toThrow('a Gateway ignores');
  });

  test('a class that is not listed gets no route, and no UI with basic auth', () => {
    const overrides = { ingresses: { grafana: { ingressClass: 'traefik' } } };
    const cluster = synth({ ingress: gatewayOnly(), monitoring: { ...monitoring, overrides } });
    expect(cluster.inventory.endpoints.find(({ name }) => name === 'grafana').access).toBe('cluster');
  });

  test('network policies warn of a route that they cut off', () => {
    const own = ownObjects(ownRoute({ namespace: 'monitoring', backend: grafana }));
    const { warnings } = synth({ ingress: gatewayOnly() }, { common: { networkPoliciesEnabled: true }, ...own });
    expect(formatDiagnostics(warnings)).toMatch(/HTTPRoute monitoring\/own names Service .* close to its controller/);
  });
});

test.each([
  [gatewayOnly({ type: 'existing' }), {}, 'existing: is required'],
  [gatewayOnly({}, { certManager: undefined }), {}, 'clusterIssuer: is required'],
  [gatewayOnly({ hosts: ['*.example.com'] }, { certManager: { clusterIssuer: ISSUER } }), {}, 'no HTTP-01 challenge'],
  [gatewayOnly({ hosts: Array.from({ length: 64 }, (_, n) => `h${n}.example.com`) }), {}, 'the 64 listeners'],
  [gatewayOnly(), { apis: ['gateway.networking.k8s.io'] }, 'would replace the CRDs'],
  [ingress({ gateway: { type: 'none' }, infrastructureIngressController: 'gateway' }), {}, 'whose type is none'],
])('mistake %# is refused', (config, more, message) => {
  expect(() => synth({ ingress: config }, more)).toThrow(message);
});
