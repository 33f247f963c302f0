import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { ClusterChart, lookUps } from '../../lib';
import { synthCluster, synthOne } from '../../lib/testing';
import { filesIn, folderWith } from '../support/folders';
import { furyctl, saved } from '../support/furyctl';
import { repositoryWith } from '../support/git';
import { flotilla, refusal } from '../support/output';
import { canariesIn, canary, DISTRIBUTIONS } from './canaries';
import { textOf } from './project';

const SECRET = `${canary('free-form')} "it's": #{{$x`;
const PROMETHEUS = { type: 'prometheus' } as const;

beforeEach(() => Object.assign(process.env, { PW: SECRET, COUNT: '3' }));

/** Runs synth on a furyctl.yaml, and gives what it committed, said and kept to itself. */
async function synth(path: string, ...flags: string[]) {
  const out = join(dirname(path), 'dist');
  const { status, stdout, stderr } = await flotilla('synth', path, '--out', out, ...flags);
  const files = Object.entries(filesIn(dirname(path)));
  const tree = Object.fromEntries(files.filter(([name]) => name.startsWith('dist/')));
  const secret = (id: string) =>
    textOf(parse(files.find(([name]) => name.endsWith(`/secret_${id.replace('/', '_')}.yaml`))?.[1] ?? ''));
  const text = Object.values(tree).join('\n');
  return { status, stderr, out, tree, text, secret, leaked: canariesIn(text + stdout + stderr) };
}

const helm = (fields: object) => {
  const release = { name: 'db', namespace: 'shop', chart: 'oci://r.example.com/db', version: '1.0.0', ...fields };
  return furyctl({}, { spec: { plugins: { helm: { releases: [release] } } } });
};
const set = (value: string, name = 'auth.password') =>
  helm({
    set: [
      { name, value },
      { name: 'size', value: 'big' },
    ],
  });
const patched = (patch: string, more = {}) =>
  saved(furyctl({ customPatches: { patchesStrategicMerge: [patch] }, ...more }));
const NGINX =
  'apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: ingress-nginx-controller, namespace: ingress-nginx}\n';
const outputs = (audit: unknown) => {
  const keys = ['events', 'infra', 'ingressNginx', 'kubernetes', 'systemdCommon', 'systemdEtcd', 'errors'];
  const customOutputs = { ...Object.fromEntries(keys.map((key) => [key, 'nullout: {}'])), audit };
  return saved(furyctl({ modules: { logging: { type: 'customOutputs', customOutputs } } }));
};
const valuesIn = (cluster: any, name: string) =>
  parse(textOf(cluster.model.literalSecrets.find(({ metadata }: any) => metadata.name === name))['values.yaml']);

describe('a variable in Helm values', () => {
  test.each(['flux', 'rancher-fleet'])('reaches the release through a Secret, with %s', async (delivery) => {
    const result = await synth(
      saved(set('{env://PW}')),
      '--delivery',
      delivery,
      '--git-url',
      'https://git.example.com/a',
      '--strict',
    );
    expect([result.status, result.leaked]).toEqual([0, []]);
    expect(parse(result.secret('shop/db-secret-values')['values.yaml'])).toEqual({ auth: { password: SECRET } });
    expect(result.text).toMatch(/valuesFrom:[\s\S]*name: db-secret-values/);
    expect(result.text).toContain('size: big');
  });

  test('keeps its type, and takes its list with it', async () => {
    const file = helm({
      set: [{ name: 'replicas', value: '{env://COUNT}' }],
      values: [{ env: [{ a: 'x{env://PW}' }, { b: 1 }] }],
    });
    const { secret } = await synth(saved(file));
    expect(parse(secret('shop/db-secret-values')['values.yaml'])).toEqual({
      replicas: 3,
      env: [{ a: `x${SECRET}` }, { b: 1 }],
    });
  });

  test('is not needed by --check, which still sees a change beside it', async () => {
    const path = saved(helm({ values: [{ env: ['{env://PW}', 'one'] }] }));
    const { out } = await synth(path);
    delete process.env.PW;
    expect((await synth(path, '--check')).status).toBe(0);
    const changed = saved(helm({ values: [{ env: ['{env://PW}', 'two'] }] }));
    expect((await flotilla('synth', changed, '--out', out, '--check')).stderr).toContain('stale');
  });

  test('is committed with --public', async () => {
    const { text } = await synth(saved(set('{env://COUNT}')), '--public', 'COUNT');
    expect(text).toContain('password: 3');
    expect(text).not.toContain('secret-values');
  });

  test('is a Secret of its own for each member of a hub', async () => {
    const fleet =
      'apiVersion: fleet.kurator.dev/v1alpha1\nkind: Fleet\nmetadata: {name: f}\nspec: {clusters: [{name: prod}]}\n';
    const path = saved(set('{env://PW}'), { 'fleet.yml.in': fleet });
    const result = await synth(path, join(dirname(path), 'fleet.yml.in'), '--drive-from-hub');
    expect([result.status, result.leaked]).toEqual([0, []]);
    expect(Object.keys(filesIn(`${result.out}.secrets/hub`)).join()).toContain('shop-db-prod-secret-values');
    expect(result.text).toContain('name: shop-db-prod-secret-values');
  });
});

describe('a file in free-form text', () => {
  const withFile = (ignored: string) =>
    saved(set('{file://./private/pw}'), { 'private/pw': SECRET, '.gitignore': ignored });

  test.each(['pw', 'private/', '/private/*\n!other'])('is secret when git ignores %j', async (pattern) => {
    const { leaked, secret } = await synth(withFile(pattern));
    expect([leaked, canariesIn(secret('shop/db-secret-values')['values.yaml']).length]).toEqual([[], 1]);
  });

  test('is committed when git has it, or with --public', async () => {
    expect((await synth(withFile('other'))).leaked).toHaveLength(1);
    expect((await synth(withFile('pw'), '--public', 'private/pw')).leaked).toHaveLength(1);
  });

  test('is secret when it lies outside the repository', async () => {
    const outside = join(folderWith({ pw: SECRET }), 'pw');
    const { root } = repositoryWith({ 'furyctl.yaml': JSON.stringify(set(`{file://${outside}}`)) });
    expect(await synth(join(root, 'furyctl.yaml'))).toMatchObject({ status: 0, leaked: [] });
  });

  test('a values file that git ignores is read, and its credentials stay out of git', async () => {
    const files = { 'own.yaml': `size: big\ndb: {password: ${canary('file')}}\n`, '.gitignore': 'own.yaml' };
    const { leaked, text } = await synth(saved(helm({ values: ['./own.yaml'] }), files));
    expect([leaked, text]).toEqual([[], expect.stringMatching(/size: big[\s\S]*db-secret-values/)]);
  });
});

describe('a variable in a patch', () => {
  const env = {
    spec: { template: { spec: { containers: [{ name: 'controller', env: [{ name: 'KEY', value: '{env://PW}' }] }] } } },
  };

  test.each([
    ['YAML', `${NGINX}spec: ${JSON.stringify(env.spec)}`],
    ['one line of JSON', JSON.stringify({ ...parse(NGINX), ...env })],
  ])("in %s gives a container's variable from a Secret", async (_, patch) => {
    const { status, leaked, text, secret } = await synth(patched(patch));
    expect([status, leaked]).toEqual([0, []]);
    expect(secret('ingress-nginx/helmrelease-ingress-nginx-secret-env')).toEqual({ KEY: SECRET });
    expect(text).toMatch(/value: null\s+valueFrom:\s+secretKeyRef:/);
    expect(text).not.toContain('env://');
  });

  test('is refused elsewhere, with the way out', async () => {
    const path = patched(JSON.stringify({ ...parse(NGINX), spec: { minReadySeconds: '{env://COUNT}' } }));
    expect((await synth(path)).stderr).toMatch(/error: .*COUNT would be committed in HelmRelease.*\n.*--public COUNT/);
    expect((await synth(path, '--public', 'COUNT')).text).toContain('minReadySeconds: "3"');
  });

  test("is typed as YAML types it in a release's values", async () => {
    const release =
      'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: ingress-nginx, namespace: ingress-nginx}\n';
    const { secret } = await synth(
      patched(`${release}spec:\n  values:\n    a: {env://COUNT}\n    b: "{env://COUNT}"\n`),
    );
    expect(parse(secret('ingress-nginx/ingress-nginx-secret-values')['values.yaml'])).toEqual({ a: 3, b: '3' });
  });

  test('reaches a Secret of the secrets folder', async () => {
    const patch =
      'apiVersion: v1\nkind: Secret\nmetadata: {name: s, namespace: default}\ndata:\n  b: {env://ENCODED}\n';
    process.env.ENCODED = btoa(SECRET);
    const customPatches = { secretGenerator: [{ name: 's', literals: ['a=1'] }], patchesStrategicMerge: [patch] };
    const { leaked, secret } = await synth(saved(furyctl({ customPatches })));
    expect([leaked, secret('default/s')]).toEqual([[], { a: '1', b: SECRET }]);
  });

  test('is refused in a generated ConfigMap', async () => {
    const customPatches = { configMapGenerator: [{ name: 'm', literals: ['a={env://PW}'] }] };
    expect(await synth(saved(furyctl({ customPatches })))).toMatchObject({
      status: 1,
      leaked: [],
      stderr: expect.stringContaining('--public PW'),
    });
  });
});

describe('a log output', () => {
  test.each([
    ['a variable', 'loki:\n  username:\n    value: {env://PW}', 'loki.username'],
    ['a literal', { loki: { password: { value: SECRET } } }, 'loki.password'],
  ])('reads %s from a Secret', async (_, output, key) => {
    const { leaked, text, secret } = await synth(outputs(output));
    expect([leaked, secret('logging/log-output-audit')]).toEqual([[], { [key]: SECRET }]);
    expect(text).toMatch(new RegExp(`key: ${key}\\s+name: log-output-audit`));
  });

  test('is refused with a literal header, unless that is called public', async () => {
    const path = outputs({ http: { endpoint: 'https://logs.example.com', headers: { 'X-Team': canary('header') } } });
    expect(await synth(path)).toMatchObject({
      status: 1,
      leaked: [],
      stderr: expect.stringContaining('--public X-Team'),
    });
    expect((await synth(path, '--public', 'X-Team')).leaked).toHaveLength(1);
  });

  test('is refused when it comes whole from a variable', async () => {
    expect(await synth(outputs('{env://PW}'))).toMatchObject({
      status: 1,
      leaked: [],
      stderr: expect.stringContaining('--public PW'),
    });
  });
});

describe('a literal', () => {
  const remoteWrite = (headers: object) =>
    synthCluster({
      modules: {
        monitoring: { ...PROMETHEUS, prometheus: { remoteWrite: [{ url: 'https://m.example.com', headers } as any] } },
      },
    });
  const stack = (cluster: any) => cluster.find('HelmRelease', 'kube-prometheus-stack').spec;

  test("in a remote write's Authorization header becomes its credentials", () => {
    const cluster = remoteWrite({ authorization: `Bearer ${SECRET}`, 'X-Scope-OrgID': 'shop' });
    expect(stack(cluster).values.prometheus.prometheusSpec.remoteWrite).toEqual([
      {
        url: 'https://m.example.com',
        headers: { 'X-Scope-OrgID': 'shop' },
        authorization: { type: 'Bearer', credentials: { name: 'remote-write-0', key: 'token' } },
      },
    ]);
    expect(cluster.model.literalSecrets.map(textOf)).toEqual([{ token: SECRET }]);
  });

  test('in another header comes from a Secret', () => {
    const cluster = remoteWrite({ 'X-Own': canary('header') });
    expect(canariesIn([...cluster.files.values()].join())).toEqual([]);
    expect(
      valuesIn(cluster, 'kube-prometheus-stack-secret-values').prometheus.prometheusSpec.remoteWrite[0].headers,
    ).toEqual({ 'X-Own': canary('header') });
  });

  test("at Grafana's adminPassword comes from a Secret", () => {
    const kubePrometheusStack = { values: { grafana: { adminPassword: SECRET } } };
    const cluster = synthCluster({ modules: { monitoring: { ...PROMETHEUS, kubePrometheusStack } } });
    expect(stack(cluster).values.grafana.adminPassword).toBeUndefined();
    expect(valuesIn(cluster, 'kube-prometheus-stack-secret-values')).toEqual({ grafana: { adminPassword: SECRET } });
  });

  test("at a Dex connector's bindPw is its bindPW", () => {
    const props = (key: string) =>
      JSON.parse(JSON.stringify(DISTRIBUTIONS['S3 and SSO'](canary)).replace('bindPW', key));
    const [usual, other] = [synthCluster(props('bindPW')), synthCluster(props('bindPw'))];
    expect([other.files, other.model.literalSecrets]).toEqual([usual.files, usual.model.literalSecrets]);
  });

  test.each([
    'auth: {provider: {type: basicAuth, basicAuth: {username: a, password: ab,CANARY}}}',
    'auth: {provider: {type: basicAuth, basicAuth: {username: a, password: ab,CANARY: x}}}',
    'auth: {dex: {connectors: [{type: ldap, id: a, name: a, config: {bindPW: ab,CANARY}}]}}',
  ])('that a comma cuts short is not printed: %s', async (line) => {
    const text = JSON.stringify(furyctl()).replace(
      '"modules":{',
      `"modules":{${line.replace('CANARY', canary('rest'))},`,
    );
    expect(await synth(saved(text))).toMatchObject({
      status: 1,
      leaked: [],
      stderr: expect.stringContaining('in quotes'),
    });
  });
});

describe('in TypeScript', () => {
  const program = (props: (lookUp: any) => any) =>
    synthOne('a', (app) => void new ClusterChart(app, 'a', props(lookUps(app))));

  test.each([
    ['secretEnv', ({ secretEnv }: any) => `pw=${secretEnv('PW')}`],
    ['secretText', ({ secretText }: any) => `pw=${secretText(SECRET)}`],
  ])("what %s gives reaches a user's chart through a Secret", (_, value) => {
    const cluster = program((lookUp) => ({ plugins: set(value(lookUp), 'dsn').spec.plugins }));
    expect(valuesIn(cluster, 'db-secret-values')).toEqual({ dsn: `pw=${SECRET}` });
    expect(canariesIn([...cluster.files.values()].join())).toEqual([]);
  });

  test('secret text in a field that is committed is refused', () => {
    expect(refusal(() => program(({ secretText }) => ({ labels: { a: secretText(SECRET) } })))).toContain(
      'would be committed',
    );
  });
});

test('diff masks values at keys that name a credential, and still says that they changed', async () => {
  const values = (salt: string) => ({
    auth: { password: canary(`a${salt}`), user: `user${salt}` },
    env: [{ name: 'API_TOKEN', value: canary(`b${salt}`) }],
    url: `postgres://app:${canary(`c${salt}`)}@db/shop`,
    config: `mode = ${salt}\nclient_secret = ${canary(`d${salt}`)}\n`,
  });
  const [none, old, fresh] = [
    await synth(saved(helm({}))),
    await synth(saved(helm({ values: [values('1')] }))),
    await synth(saved(helm({ values: [values('2')] }))),
  ];
  for (const format of ['terminal', 'markdown', 'json']) {
    for (const [before, after] of [
      [old, fresh],
      [none, old],
      [old, none],
    ]) {
      const { stdout } = await flotilla('diff', before.out, after.out, '--format', format);
      expect([canariesIn(stdout), stdout]).toEqual([[], expect.stringContaining('auth.password')]);
    }
  }
  const { stdout } = await flotilla('diff', old.out, fresh.out);
  expect(stdout).toMatch(/auth.password changed \(a secret\)\n.*auth.user user1 -> user2/);
});
