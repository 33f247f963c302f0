import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { hashPassword } from '../../../lib/kit/web/password-hashes';
import { synthCluster } from '../../../lib/testing';
import { ingress, LOGIN, sso } from '../../support/edge';
import { API_SERVER, ApiServer, chartsOf, needs, render, tempFolder } from '../support';
import { EdgeNode } from './edge-node';
import { isIsolated, runIsolated, TIME_LIMIT_MS } from './isolation';

const monitoring = {
  type: 'prometheus',
  grafana: { basicAuthIngress: true },
  overrides: { ingresses: { alertmanager: { disableAuth: true } } },
} as const;
/** With no auth block. */
const cluster = synthCluster({ modules: { ingress: ingress(), monitoring } });
const behindSso = synthCluster({ modules: { ingress: ingress({ baseDomain: 'sso.example.com' }), auth: sso() } });

const [PROMETHEUS, GRAFANA, DIRECTORY, OPEN] = ['prometheus', 'grafana', 'directory', 'alertmanager'].map(
  (name) => `https://${name}.ops.example.com`,
) as [string, string, string, string];
const USERS = 'basic-auth-users';
const as = (password: string, user = 'admin') => ({ authorization: `Basic ${btoa(`${user}:${password}`)}` });
const hashOf = (password: string) => hashPassword('admin', password);

const programs = [...API_SERVER, 'haproxy-ingress-controller', 'haproxy', 'busybox', 'openssl', 'unshare', 'ip'];
const whole = needs({ charts: [...chartsOf(cluster), ...chartsOf(behindSso)], programs });

if (isIsolated()) describe("behind HAProxy's controller", behindTheController);
else {
  whole.test(
    "behind HAProxy's controller no UI is served without its password",
    async () => expect(await runIsolated(__filename)).toMatch(/^Tests: +\d+ passed, \d+ total/m),
    TIME_LIMIT_MS + 10_000,
  );
}

function behindTheController() {
  const server = new ApiServer();
  let node: EdgeNode;
  /** How often each status has answered a request with no password, since the test began. */
  let answers: Record<number, number> = {};
  let streaming = true;
  let streams: Promise<void>[] = [];

  const statusOf = async (url: string, headers?: Record<string, string>) => (await node.get(url, headers)).status;
  const becomes = (status: number, url: string, headers?: Record<string, string>) =>
    node.until(`${status} from ${url}`, async () => (await statusOf(url, headers)) === status);
  const setPassword = async (namespace: string, url: string, password: string) => {
    await node.setSecret(namespace, USERS, { admin: hashOf(password) });
    await becomes(200, url, as(password));
  };

  beforeAll(async () => {
    node = new EdgeNode(await server.start());
    const [rendered, other] = [await render(cluster), await render(behindSso)];
    await node.apply(...rendered.all('Namespace'), other.find('Namespace', 'pomerium'));
    const kinds = ['ConfigMap', 'IngressClass', 'Secret', 'Service'];
    await node.apply(...rendered.of('haproxy-ingress').filter(({ kind }) => kinds.includes(kind)));
    node.addController(rendered.find('DaemonSet', 'haproxy-ingress'));
    for (const name of ['directory-login', 'grafana-login', 'prometheus-login']) {
      await node.addProxy(rendered.find('Service', name), rendered.find('Deployment', name));
    }
    const uis = ['forecastle', 'grafana', 'kube-prometheus-stack-prometheus', 'kube-prometheus-stack-alertmanager'];
    for (const name of uis) await node.addStub(inNamespace(rendered, name));
    for (const name of ['pomerium', 'dex']) await node.addStub(inNamespace(other, name));
    await node.apply(...rendered.all('Ingress'), ...other.all('Ingress'));
    node.start();
    streams = [PROMETHEUS, GRAFANA, DIRECTORY].map(async (url) => {
      while (streaming) {
        const status = await statusOf(url);
        answers[status] = (answers[status] ?? 0) + 1;
        await sleep(10);
      }
    });
  });

  afterAll(async () => {
    streaming = false;
    await Promise.all(streams);
    await node.stop().finally(() => server.stop());
  });

  /** Ends a test: the stream has had these answers, and no other. */
  async function expectRefused(...also: number[]) {
    // Longer than the controller and the proxies take to see a change.
    await sleep(3000);
    const seen = answers;
    answers = {};
    expect(seen[401]).toBeGreaterThan(20);
    expect(Object.keys(seen).filter((status) => ![401, ...also].includes(Number(status)))).toEqual([]);
  }
  const WHILE_STARTING = [0, 404, 502, 503];

  test('while the Secret is missing nobody passes, and the UI with disableAuth is open', async () => {
    await becomes(200, OPEN);
    for (const url of [PROMETHEUS, GRAFANA, DIRECTORY]) await becomes(401, url);
    expect(await statusOf(PROMETHEUS, as(''))).toBe(401);
    await expectRefused(...WHILE_STARTING);
  });

  test('when it is made, the right password passes and no other', async () => {
    await setPassword('monitoring', PROMETHEUS, LOGIN.password);
    for (const wrong of [as('wrong'), as(LOGIN.password, 'other'), as(hashOf(LOGIN.password))]) {
      expect(await statusOf(PROMETHEUS, wrong)).toBe(401);
    }
    expect(await statusOf(DIRECTORY, as(LOGIN.password))).toBe(401);
    await expectRefused();
  });

  test("the backend never sees the password, and Grafana's own login still does", async () => {
    await becomes(200, GRAFANA, as(LOGIN.password));
    const { seen } = await node.get(GRAFANA, as(LOGIN.password));
    expect(seen).toMatchObject({ service: 'monitoring/grafana', headers: { host: 'grafana.ops.example.com' } });
    expect(seen.headers).not.toHaveProperty('authorization');
    const own = await node.get('https://grafana-basic-auth.ops.example.com', as('own'));
    expect(own.seen).toMatchObject({ service: 'monitoring/grafana', headers: as('own') });
  });

  test('a WebSocket needs the password too', async () => {
    const upgrade = { connection: 'Upgrade', upgrade: 'websocket', 'sec-websocket-key': btoa('0123456789abcdef') };
    expect(await statusOf(GRAFANA, upgrade)).toBe(401);
    expect(await statusOf(GRAFANA, { ...upgrade, ...as(LOGIN.password) })).toBe(101);
  });

  test('plain HTTP is redirected, and never asked for a password', async () => {
    const plain = PROMETHEUS.replace('https', 'http');
    const expectRedirect = async () => {
      const { status, headers } = await node.get(plain);
      expect([status, headers['www-authenticate']]).toEqual([301, undefined]);
      expect(new URL(headers.location).origin).toBe(PROMETHEUS);
    };
    await expectRedirect();
    // The proxy does it too, for the time in which the controller has not yet loaded its rule.
    const own = cluster.find('Ingress', 'prometheus');
    await server.patch(own, { metadata: { annotations: { 'haproxy.org/ssl-redirect': 'false' } } });
    await sleep(3000);
    await expectRedirect();
    await server.patch(own, { metadata: { annotations: { 'haproxy.org/ssl-redirect': null } } });
    await expectRefused();
  });

  test('across a rotation, to a hash as openssl prints it', async () => {
    const admin = execFileSync('openssl', ['passwd', '-6', 'second'], { encoding: 'utf8' });
    await node.setSecret('monitoring', USERS, { admin });
    await becomes(200, PROMETHEUS, as('second'));
    await becomes(401, PROMETHEUS, as(LOGIN.password));
    await expectRefused();
  });

  test('what External Secrets writes is the same at each refresh, and takes the password', async () => {
    const basicAuth = { externalSecret: { store: 'vault', key: 'ui' } };
    const auth = { provider: { type: 'basicAuth', basicAuth } } as const;
    const external: any = synthCluster({ modules: { ingress: ingress(), auth } }).find('ExternalSecret', USERS);
    // Helm has the same template functions as the operator.
    const chart = tempFolder([
      ['Chart.yaml', 'apiVersion: v2\nname: refresh\nversion: 1.0.0\n'],
      ['values.yaml', JSON.stringify(LOGIN)],
      ['templates/data.yaml', `{{ with .Values }}${external.spec.target.template.templateFrom[0].literal}{{ end }}`],
    ]);
    const refresh = () => parse(execFileSync('helm', ['template', chart], { encoding: 'utf8' }));
    expect(refresh()).toEqual(refresh());
    await node.setSecret('monitoring', USERS, refresh());
    await becomes(200, PROMETHEUS, as(LOGIN.password));
    expect(await statusOf(PROMETHEUS, as(LOGIN.password, 'other'))).toBe(401);
    expect(await statusOf(PROMETHEUS, as(refresh().admin))).toBe(401);
    await expectRefused();
  });

  test.each([
    ['plain text', { admin: 'third one' }],
    ['a hash with two line breaks', { admin: `${hashOf('third one')}\n\n` }],
    ['an htpasswd file', { auth: `admin:${hashOf('third one')}\n` }],
    ['a line of configuration', { admin: `${hashOf('other')}\n  user admin2 insecure-password x\n` }],
    ['nothing', {}],
  ])('a Secret that holds %s closes its own UIs, and a good one made meanwhile works', async (name, data) => {
    await setPassword('monitoring', PROMETHEUS, 'third one');
    await node.setSecret('monitoring', USERS, data);
    await becomes(401, PROMETHEUS, as('third one'));
    expect(await statusOf(PROMETHEUS, as('x', 'admin2'))).toBe(401);
    await setPassword('forecastle', DIRECTORY, name);
    await expectRefused();
  });

  test('a restart with a malformed Secret serves every other host', async () => {
    await node.setSecret('monitoring', USERS, { admin: 'plain secret' });
    await setPassword('forecastle', DIRECTORY, 'good');
    await node.kill();
    await becomes(0, OPEN);
    node.start();
    await becomes(200, DIRECTORY, as('good'));
    await becomes(200, OPEN);
    await becomes(401, PROMETHEUS, as('plain secret'));
    expect(node.log).toContain('The key admin holds no password hash');
    expect(node.log).not.toContain('plain secret');
    await setPassword('monitoring', PROMETHEUS, 'mended');
    await expectRefused(...WHILE_STARTING);
  });

  test("an upgrade from the controller's own basic auth opens nothing, and keeps the password", async () => {
    const now: any = JSON.parse(JSON.stringify(cluster.find('Ingress', 'prometheus')));
    const old = JSON.parse(JSON.stringify(now));
    Object.assign(old.metadata.annotations, {
      'haproxy.org/auth-type': 'basic-auth',
      'haproxy.org/auth-secret': USERS,
    });
    old.spec.rules[0].http.paths[0].backend.service = {
      name: 'kube-prometheus-stack-prometheus',
      port: { number: 9090 },
    };
    const passesPasswordOn = async () => {
      const { seen } = await node.get(PROMETHEUS, as('mended'));
      return seen && 'authorization' in seen.headers;
    };
    await node.apply(old);
    await node.until('the old Ingress', passesPasswordOn);
    await sleep(3000);
    // The way to the old Ingress is not under test.
    answers = {};
    await node.apply(now);
    await node.until('the new Ingress', async () => (await passesPasswordOn()) === false);
    await expectRefused(...WHILE_STARTING);
  });

  test('an ACME challenge is answered over plain HTTP, with no password', async () => {
    const metadata = { name: 'solver', namespace: 'monitoring' };
    const path = '/.well-known/acme-challenge/token';
    await node.addStub({
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { ports: [{ name: 'http', port: 8089 }] },
    });
    const paths = [{ path, pathType: 'Exact', backend: { service: { name: 'solver', port: { number: 8089 } } } }];
    const spec = { ingressClassName: 'haproxy', rules: [{ host: new URL(PROMETHEUS).host, http: { paths } }] };
    await node.apply({ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata, spec });
    const url = PROMETHEUS.replace('https', 'http') + path;
    await becomes(200, url);
    expect((await node.get(url)).seen.service).toBe('monitoring/solver');
    expect(await statusOf(`${PROMETHEUS}/.well-known/acme-challenge/other`)).toBe(401);
    await expectRefused();
  });

  test.each([
    ['directory.sso.example.com', 'pomerium/pomerium'],
    ['pomerium.example.com', 'pomerium/pomerium'],
    ['login.example.com', 'kube-system/dex'],
  ])('under SSO %s reaches %s with its headers', async (host, service) => {
    const { seen } = await node.get(`https://${host}`, as('client'));
    expect(seen).toMatchObject({ service, headers: { host, 'x-forwarded-proto': 'https', ...as('client') } });
  });
}

/** A Service with the namespace of its release, which some charts leave out. */
function inNamespace(rendered, name: string) {
  const { object, release } = rendered.cluster.objects.find(
    (one) => one.object.kind === 'Service' && one.object.metadata.name === name,
  );
  return { ...object, metadata: { namespace: release?.namespace, ...object.metadata } };
}
