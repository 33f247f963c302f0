import { Testing } from 'cdk8s';
import { IngressModule } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { INFRA, ISSUER, ingress, LOGIN, literal, pem, publicText, requiredSecrets, sso } from '../support/edge';
import { refusal } from '../support/output';

const synth = (fields, modules = {}, props = {}) =>
  synthCluster({ modules: { ingress: ingress(fields), ...modules }, ...props });
const directory = (cluster): any => cluster.find('Ingress', 'forecastle');
const solvers = (cluster): any => cluster.find('ClusterIssuer', 'acme').spec.acme.solvers;
const releases = (cluster) => cluster.inventory.releases.map(({ name }) => name).sort();
const basicAuth = { auth: { provider: { type: 'basicAuth', basicAuth: LOGIN } } };
const noAuth = { auth: { provider: { type: 'none' } } };
const noHaproxy = { haproxy: undefined };

test('with no controller there is cert-manager alone, placed, with no issuer', () => {
  const cluster = synthCluster({
    common: INFRA,
    modules: { ingress: { baseDomain: 'a.example.com', nginx: { type: 'none' } } },
  });
  expect(releases(cluster)).toEqual(['cert-manager']);
  expect(cluster.values('cert-manager')).toMatchObject({ ...INFRA, webhook: INFRA });
  expect([...cluster.all('ClusterIssuer'), ...cluster.all('Ingress'), ...cluster.warnings]).toEqual([]);
});

test.each([
  [{ haproxy: { type: 'single' } }, 'haproxy', 'haproxy'],
  [{ haproxy: { type: 'dual' } }, 'haproxy-internal', 'haproxy-external'],
  [{ nginx: { type: 'single' } }, 'nginx', 'nginx'],
  [{ nginx: { type: 'dual' } }, 'internal', 'external'],
  [{ nginx: { type: 'dual' }, infrastructureIngressController: 'haproxy' }, 'haproxy', 'haproxy'],
  [{ haproxy: { type: 'dual' }, infrastructureIngressController: 'haproxy' }, 'haproxy-internal', 'haproxy-external'],
  [{ nginx: { type: 'dual' }, infrastructureIngressController: 'external' }, 'external', 'external'],
  [{ ...noHaproxy, byoic: { enabled: true, ingressClass: 'traefik' } }, 'traefik', 'traefik'],
  [{ byoic: { enabled: true, ingressClass: 'traefik' } }, 'haproxy', 'haproxy'],
  [
    { byoic: { enabled: true, ingressClass: 'traefik' }, infrastructureIngressController: 'traefik' },
    'traefik',
    'traefik',
  ],
])('%j serves UIs on %s, and logins and challenges on %s', (fields, internal, external) => {
  const cluster = synth(fields, { auth: sso() });
  expect(cluster.find('Ingress', 'directory').spec).toMatchObject({ ingressClassName: internal });
  expect(cluster.find('Ingress', 'dex').spec).toMatchObject({ ingressClassName: external });
  expect(solvers(cluster)).toEqual([{ http01: { ingress: { ingressClassName: external } } }]);
  expect(cluster.warnings).toEqual([]);
});

describe('TLS', () => {
  test('certManager asks the issuer for a certificate, and nothing waits for the issuer', () => {
    const cluster = synth({ overrides: { ingresses: { forecastle: { host: 'home.example.com', ingressClass: '' } } } });
    expect(directory(cluster).spec.tls).toEqual([{ hosts: ['home.example.com'], secretName: 'directory-tls' }]);
    expect(directory(cluster).metadata.annotations).toEqual({ 'cert-manager.io/cluster-issuer': 'acme' });
    expect(cluster.unit('cert-manager-config').dependsOn).toEqual(['cert-manager']);
    expect(cluster.inventory.units.flatMap(({ dependsOn }) => dependsOn)).not.toContain('cert-manager-config');
  });

  test('none has no tls block, and asks for no certificate', () => {
    const cluster = synth({ haproxy: { type: 'single', tls: { provider: 'none' } } });
    expect(directory(cluster).spec.tls).toBeUndefined();
    expect(JSON.stringify(directory(cluster))).not.toContain('cert-manager.io');
    expect(cluster.inventory.endpoints[0].url).toBe('http://directory.ops.example.com');
  });

  test('secret is one Secret outside the tree, encoded once, that both controllers name', () => {
    const secret = {
      cert: pem('CERTIFICATE', 'cert'),
      key: pem('EC PRIVATE KEY', 'canary'),
      ca: pem('CERTIFICATE', 'ca'),
    };
    const cluster = synth({ ...noHaproxy, nginx: { type: 'dual', tls: { provider: 'secret', secret } } });
    expect(literal(cluster, 'ingress-nginx', 'ingress-nginx-global-tls-cert')).toEqual({
      'tls.crt': `${secret.cert}\n`,
      'tls.key': `${secret.key}\n`,
      'ca.crt': `${secret.ca}\n`,
    });
    for (const role of ['external', 'internal']) {
      expect(cluster.values(`ingress-nginx-${role}`).controller).toMatchObject({
        extraArgs: { 'default-ssl-certificate': 'ingress-nginx/ingress-nginx-global-tls-cert' },
      });
    }
    expect(directory(cluster).spec.tls).toEqual([{ hosts: ['directory.ops.example.com'] }]);
    expect(publicText(cluster)).not.toMatch(/PRIVATE KEY|cluster-issuer/);
    expect(cluster.warnings).toEqual([]);
  });

  test('a certificate that is no PEM text warns without being quoted', () => {
    const secret = { cert: 'cert.pem', key: 'canary' };
    const cluster = synth({ haproxy: { type: 'single', tls: { provider: 'secret', secret } } });
    expect(cluster.warnings.map(({ field }) => field)).toEqual(Array(2).fill('modules.ingress.haproxy.tls.secret'));
    expect(publicText(cluster)).not.toContain('canary');
  });

  test('a UI that is moved to the other controller gets its TLS, its login and its challenges there', () => {
    const overrides = { ingresses: { forecastle: { ingressClass: 'haproxy' } } };
    const plain = synth({
      nginx: { type: 'single' },
      haproxy: { type: 'single', tls: { provider: 'none' } },
      overrides,
    });
    expect(directory(plain).spec.tls).toBeUndefined();
    const { metadata, spec } = directory(synth({ nginx: { type: 'single' }, overrides }, basicAuth));
    expect(metadata.annotations['acme.cert-manager.io/http01-ingress-ingressclassname']).toBe('haproxy');
    expect(spec.rules[0].http.paths[0].backend.service.name).toBe('directory-login');
  });
});

describe('the issuer', () => {
  test('places the pod that answers challenges', () => {
    expect(solvers(synth({}, {}, { common: INFRA }))[0].http01.ingress.podTemplate).toEqual({ spec: INFRA });
  });

  test("copies the user's solvers whole, and lists the Secrets that they name", () => {
    const own = [
      {
        selector: { dnsZones: ['example.com'] },
        dns01: { cloudflare: { apiTokenSecretRef: { name: 'dns', key: 'token' } } },
      },
    ];
    const server = 'https://acme.example.com/directory';
    const cluster = synth({ certManager: { clusterIssuer: { ...ISSUER, type: undefined, solvers: own, server } } });
    expect(cluster.find('ClusterIssuer', 'acme').spec).toMatchObject({ acme: { solvers: own, server } });
    expect(requiredSecrets(cluster)).toContain('cert-manager/dns: token');
  });
});

describe("the user's own controller", () => {
  const byoic = { enabled: true, ingressClass: 'edge', commonAnnotations: { 'example.com/tier': 'ops' } };

  test('gets its annotations, on its own class alone', () => {
    expect(directory(synth({ ...noHaproxy, byoic }, noAuth)).metadata.annotations).toMatchObject(
      byoic.commonAnnotations,
    );
    expect(directory(synth({ byoic })).metadata.annotations).not.toHaveProperty(['example.com/tier']);
  });

  test('is refused basic auth until it is named, and its annotations cannot turn the login off', () => {
    expect(refusal(() => synth({ ...noHaproxy, byoic }, basicAuth))).toContain(
      'basic auth cannot be enforced for directory',
    );
    const named = { ...byoic, controller: 'nginx', commonAnnotations: { 'nginx.ingress.kubernetes.io/auth-type': '' } };
    expect(directory(synth({ ...noHaproxy, byoic: named }, basicAuth)).metadata.annotations).toMatchObject({
      'nginx.ingress.kubernetes.io/auth-type': 'basic',
    });
  });

  test('a class that nothing describes warns', () => {
    expect(synth({ infrastructureIngressController: 'haprox' }, noAuth).warnings).toMatchObject([
      { fix: 'did you mean "haproxy"?' },
    ]);
  });
});

test('each controller of a pair takes values of its own over the shared ones', () => {
  const service = (type) => ({ controller: { service: { type } } });
  const cluster = synth({
    haproxy: { type: 'dual', values: service('ClusterIP'), external: { values: service('LoadBalancer') } },
  });
  expect(cluster.values('haproxy-ingress-external')).toMatchObject(service('LoadBalancer'));
  expect(cluster.values('haproxy-ingress-internal')).toMatchObject(service('ClusterIP'));
});

test("Ingresses wait for nginx's webhooks, and nginx is advised against", () => {
  const cluster = synth({ nginx: { type: 'dual' } });
  expect(cluster.unit('directory-ingress').dependsOn).toEqual(
    expect.arrayContaining(['ingress-nginx-external', 'ingress-nginx-internal']),
  );
  expect(cluster.diagnostics[0]).toMatchObject({ severity: 'advisory', message: expect.stringContaining('retired') });
});

test('a change between one controller and two is guarded', () => {
  const guarded = (type) => synth({ haproxy: { type } }).inventory.guards.map(({ name, value }) => `${name} ${value}`);
  expect([...guarded('single'), ...guarded('dual')]).toEqual([
    'ingress.haproxy.type single',
    'ingress.haproxy.type dual',
  ]);
});

test('works alone in a stock chart, one step at a time', () => {
  const chart = Testing.chart();
  new IngressModule(chart, 'ingress', { ...ingress(), units: ['cert-manager-config', 'directory-ingress'] });
  expect(Testing.synth(chart).map(({ kind }) => kind)).toEqual(['ClusterIssuer', 'Deployment', 'Service', 'Ingress']);
});

test.each([
  [{ certManager: undefined }, 'certManager.clusterIssuer: is required'],
  [{ certManager: { clusterIssuer: { ...ISSUER, solvers: [{}] } } }, 'exactly one of type and solvers'],
  [{ certManager: { clusterIssuer: { ...ISSUER, type: undefined } } }, 'exactly one of type and solvers'],
  [{ certManager: { clusterIssuer: { ...ISSUER, type: undefined, solvers: [] } } }, 'solvers: is empty'],
  [{ baseDomain: 'https://example.com' }, 'baseDomain: must be a lower-case host name'],
  [{ infrastructureIngressController: 'nginx' }, 'is nginx, whose type is none'],
  [{ infrastructureIngressController: 'HAProxy' }, 'infrastructureIngressController: must be a name'],
  [{ ...noHaproxy, byoic: { enabled: true } }, 'byoic.ingressClass: is required'],
  [{ byoic: { enabled: true, ingressClass: 'haproxy' } }, 'is the class of a controller that this module installs'],
])('refuses %j', (fields, message) => {
  expect(refusal(() => synth(fields))).toContain(message);
});
