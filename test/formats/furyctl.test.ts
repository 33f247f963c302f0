import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { toYaml } from '../../lib/base/yaml/writer';
import { literal, pem, publicText } from '../support/edge';
import { filesIn, folderWith } from '../support/folders';
import { furyctl, saved, synthFile } from '../support/furyctl';
import { flotilla } from '../support/output';

const domain = (baseDomain: string) => furyctl({ modules: { ingress: { baseDomain } } });
const login = (password: string) =>
  furyctl({ modules: { auth: { provider: { type: 'basicAuth', basicAuth: { username: 'ops', password } } } } });
const directory = (cluster: any) => cluster.inventory.endpoints[0].url;
const units = (cluster: any) => cluster.inventory.units.map(({ name }: any) => name);

async function synth(path: string, ...flags: string[]) {
  const out = join(folderWith(), 'dist');
  return { ...(await flotilla('synth', path, '--out', out, ...flags)), out };
}

afterEach(() => {
  delete process.env.TEST_PASSWORD;
});

describe('dynamic values', () => {
  test('several expand in one string, before validation', async () => {
    const cluster = await synthFile(saved(domain('{env://A}.{env://B}.example.com')), { env: { A: 'a', B: 'b\n' } });
    expect(directory(cluster)).toBe('http://directory.a.b.example.com');
  });

  test('an unset variable is one error, with its name, line and field', async () => {
    const { status, stderr } = await synth(saved(domain('{env://NO_SUCH_B}.example.com')));
    expect(status).toBe(1);
    expect(stderr.match(/^error.*/gm)).toEqual([
      expect.stringMatching(/furyctl.yaml:11: spec.distribution.modules.ingress.baseDomain: .*NO_SUCH_B is not set/),
    ]);
  });

  test('an empty variable is an error', async () => {
    await expect(synthFile(saved(login('{env://P}')), { env: { P: '' } })).rejects.toThrow('P is empty');
  });

  test('a file is read from beside furyctl.yaml, encoded once, and kept out of the tree', async () => {
    const [cert, key] = [pem('CERTIFICATE', 'cert'), pem('PRIVATE KEY', 'key')];
    const secret = { cert: '{file://./c.pem}', key: '{file://./k.pem}', ca: '{file://./c.pem}' };
    const file = furyctl({ modules: { ingress: { nginx: { type: 'dual', tls: { provider: 'secret', secret } } } } });
    const cluster = await synthFile(saved(file, { 'c.pem': `\uFEFF${cert}\n\n`, 'k.pem': `${key}\r\n` }));
    const data = literal(cluster, 'ingress-nginx', 'ingress-nginx-global-tls-cert');
    expect([data['tls.crt']?.trimEnd(), data['tls.key']?.trimEnd()]).toEqual([cert, key]);
    expect(publicText(cluster)).not.toMatch(/PRIVATE KEY|cert-manager.io\/cluster-issuer/);
  });

  test('inserted text is not scanned again, and a password that looks like a path stays', async () => {
    const secretGenerator = [{ name: 's', literals: ['a={env://A}', 'b=./b', 'c={"k":"{env://A}"}', 'd={{ .x }}'] }];
    const cluster = await synthFile(saved(furyctl({ customPatches: { secretGenerator } })), {
      env: { A: '{env://B}' },
    });
    expect(literal(cluster, 'default', 's')).toEqual({
      a: '{env://B}',
      b: './b',
      c: '{"k":"{env://B}"}',
      d: '{{ .x }}',
    });
    expect(cluster.warnings).toEqual([]);
  });

  test('paths are taken from the folder of the file, in every spelling', async () => {
    const configMapGenerator = [
      { name: 'm', files: ['./a', 'k={path://./a}', 'dir/b'], envs: ['./e'], options: { disableNameSuffixHash: true } },
    ];
    const path = saved(furyctl({ customPatches: { configMapGenerator } }), { a: '1', 'dir/b': '2', e: 'c=3' });
    const cluster = await synthFile(path);
    expect(cluster.find('ConfigMap', 'm').data).toEqual({ a: '1', k: '1', b: '2', c: '3' });
    expect(publicText(cluster)).not.toContain(dirname(path));
  });

  test('a URL is fetched only with --allow-remote', async () => {
    const asked: unknown[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(request.url === '/domain' ? 200 : 404).end('remote.example.com\n');
    });
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    const at = (path: string) => saved(domain(`{http://127.0.0.1:${(server.address() as any).port}${path}}`));
    try {
      expect((await synth(at('/domain'))).stderr).toContain('--allow-remote');
      expect(asked).toEqual([]);
      const { out } = await synth(at('/domain'), '--allow-remote');
      expect(filesIn(out)['prod/inventory.json']).toContain('directory.remote.example.com');
      const { stderr } = await synth(at('/token-123'), '--allow-remote');
      expect(stderr).toContain('status 404');
      expect(stderr).not.toContain('token-123');
    } finally {
      server.closeAllConnections();
      server.close();
    }
  });
});

describe("KFD's conventions", () => {
  test('monitoring and tracing are on when they are left out', async () => {
    const file = furyctl();
    const { monitoring: _, tracing: __, ...modules } = file.spec.distribution.modules;
    file.spec.distribution.modules = modules;
    const charts = (await synthFile(saved(file))).inventory.releases.map(({ chart }) => chart);
    expect(charts).toEqual(expect.arrayContaining(['kube-prometheus-stack', 'tempo-distributed', 'minio']));
  });

  test('older spellings work, with a warning each', async () => {
    const kyverno = { installDefaultPolicies: true, validationFailureAction: 'enforce' };
    const old = { policy: { type: 'kyverno', kyverno }, dr: { type: 'on-premises', velero: { retentionTime: '48h' } } };
    const definitions = { manifests: { ttl: '48h' }, full: { ttl: '48h' } };
    const current = {
      policy: { type: 'kyverno', kyverno: { ...kyverno, validationFailureAction: 'Enforce' } },
      dr: { type: 'on-premises', velero: { schedules: { definitions } } },
    };
    const [before, now] = await Promise.all([old, current].map((modules) => synthFile(saved(furyctl({ modules })))));
    expect(before!.files).toEqual(now!.files);
    expect(before!.warnings.length - now!.warnings.length).toBe(2);
  });

  test("furyctl's own settings have no effect", async () => {
    const common = { provider: { type: 'none' }, relativeVendorPath: '../vendor', registry: 'registry.sighup.io/fury' };
    const cluster = await synthFile(saved(furyctl({ common }, { flags: { global: { outdir: '{env://NO_SUCH}' } } })));
    expect(cluster.files).toEqual((await synthFile(saved(furyctl()))).files);
    expect(cluster.warnings.map(({ field }) => field)).toEqual(['spec.distribution.common.registry']);
  });

  test('a mirror comes with the advice to fill it anew', async () => {
    const { status, stderr } = await synth(saved(furyctl({ common: { registry: 'm.example.com/fury' } })), '--strict');
    expect([status, stderr]).toEqual([0, expect.stringContaining('flotilla images')]);
  });

  test('an ingress block with no controller and no TLS is clear or works', async () => {
    const file = furyctl();
    file.spec.distribution.modules.ingress = { baseDomain: 'a.example.com', nginx: { type: 'none' } };
    const cluster = await synthFile(saved(file));
    expect(units(cluster)).toContain('cert-manager');
    expect(cluster.all('ClusterIssuer')).toEqual([]);
  });

  test("Kurator's plugins are not furyctl's", async () => {
    const file = furyctl({}, { spec: { plugins: { flagger: {} } } });
    await expect(synthFile(saved(file))).rejects.toThrow(
      'spec.plugins.flagger: unknown field; the fields here are helm, kustomize',
    );
  });

  test('a name that is no DNS label is made into one', async () => {
    const cluster = await synthFile(saved(furyctl({}, { metadata: { name: '../Prod Zürich' } })));
    expect([cluster.name, cluster.warnings[0]?.field]).toEqual(['prod-zurich', 'metadata.name']);
  });

  test('a misspelt kind is told the right one', async () => {
    const file = saved(furyctl({}, { kind: 'KFDDistributon' }));
    await expect(synthFile(file)).rejects.toThrow('did you mean "KFDDistribution"');
  });
});

describe('files as people save them', () => {
  const clean = toYaml(furyctl({ modules: { logging: { type: 'loki', loki: { tsdbStartDate: '2024-11-20' } } } }));

  test.each<[string, (text: string) => string]>([
    ['a byte-order mark', (text) => `\uFEFF${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['tabs in comments', (text) => text.replaceAll('\n', '\t#\ta note\n')],
    ['document markers', (text) => `---\n# a header\n---\n${text}...\n---\n`],
    ['an unquoted date', (text) => text.replace('"2024-11-20"', '2024-11-20')],
    [
      'anchors and merge keys',
      (text) => text.replace('policy:\n', 'policy: &off\n').replace(/dr:\n.*/, 'dr: { <<: *off }'),
    ],
    ['a second document of another kind', (text) => `${text}---\nkind: Note\n`],
  ])('%s gives the same tree', async (_, change) => {
    expect(change(clean)).not.toBe(clean);
    expect((await synthFile(saved(change(clean)))).files).toEqual((await synthFile(saved(clean))).files);
  });

  test.each([
    ['an unquoted reference', 'ops.example.com', '{env://DOMAIN}', /baseDomain: .*without quotes/],
    ['an unquoted version', 'v1.35.1', '1.30', /distributionVersion: must be a string.*\n.*quotes/],
    ['a tab as indentation', '  name: prod', '\tname: prod', /furyctl.yaml:4: .*tab/i],
    ['a key given twice', '  name: prod', '  name: prod\n  name: dev', /furyctl.yaml:5: metadata.name: is given twice/],
  ])('%s gets one message that names the cause', async (_, from, to, message) => {
    const { status, stderr } = await synth(saved(clean.replace(from, to)));
    expect([status, stderr.match(/^error/gm)?.length]).toEqual([1, 1]);
    expect(stderr).toMatch(message);
  });
});

describe('flotilla synth with paths', () => {
  const named = (name: string, file = furyctl()) => toYaml({ ...file, metadata: { name } });

  test('every error comes at once, and the old tree stays', async () => {
    const { out } = await synth(saved(furyctl()));
    const before = filesIn(out);
    const modules = { ingress: { nginx: { type: 'duall' } }, policy: { type: 'kyverno' }, loging: {} };
    const bad = furyctl({ modules, common: { registry: '{env://NO_SUCH}' } }, { metadata: { labels: {} } });
    const { status, stderr } = await flotilla('synth', saved(bad), '--out', out);
    expect(status).toBe(1);
    expect([...stderr.matchAll(/furyctl.yaml:\d+: (\S+):/g)].map(([, field]) => field).sort()).toEqual([
      'metadata.labels',
      ...['common.registry', 'modules.ingress.nginx.type', 'modules.loging', 'modules.policy.kyverno'].map(
        (field) => `spec.distribution.${field}`,
      ),
    ]);
    expect(filesIn(out)).toEqual(before);
  });

  test('a folder is searched, and a file that is named twice is read once', async () => {
    const folder = folderWith({
      'a/furyctl.yaml': named('a'),
      'b/c/furyctl.yaml': named('b'),
      '.furyctl/furyctl.yaml': '[',
    });
    const { status, out } = await synth(folder, join(folder, 'a/furyctl.yaml'));
    expect([status, existsSync(join(out, 'a/flux')), existsSync(join(out, 'b/flux'))]).toEqual([0, true, true]);
  });

  test.each([
    ['two files of one name', { 'a/furyctl.yaml': named('a'), 'b/furyctl.yaml': named('a') }, 'names the same cluster'],
    ['a folder with nothing to read', {}, 'holds no furyctl.yaml'],
    ['an empty file', { 'furyctl.yaml': '# nothing\n' }, 'is empty'],
  ])('%s is refused', async (_, files, message) => {
    const { status, stderr, out } = await synth(folderWith(files));
    expect([status, stderr, existsSync(out)]).toEqual([1, expect.stringContaining(message), false]);
  });

  test('--cluster does not need the variables of the other clusters', async () => {
    const folder = folderWith({ 'a/furyctl.yaml': named('a'), 'b/furyctl.yaml': named('b', login('{env://NO_SUCH}')) });
    expect((await synth(folder)).status).toBe(1);
    expect((await synth(folder, '--cluster', 'a')).status).toBe(0);
  });

  test('--check passes with the secret variables unset, and still sees a stale tree', async () => {
    const P = '{env://TEST_PASSWORD}';
    const file = (retentionTime: string) =>
      furyctl({
        customPatches: { secretGenerator: [{ name: 's', literals: [`k=${P}`] }] },
        modules: {
          monitoring: {
            type: 'mimir',
            mimir: { retentionTime },
            alertmanager: { slackWebhookUrl: P },
            minio: { rootUser: { password: P } },
          },
          auth: {
            provider: { type: 'basicAuth', basicAuth: { username: P, password: P } },
          },
        },
      });
    process.env.TEST_PASSWORD = 'hunter2hunter2';
    const { status, out } = await synth(saved(file('1d')));
    expect(status).toBe(0);
    expect(JSON.stringify(filesIn(out))).not.toContain('hunter2');
    delete process.env.TEST_PASSWORD;
    expect(await flotilla('synth', saved(file('1d')), '--out', out, '--check')).toMatchObject({ status: 0 });
    expect((await flotilla('synth', saved(file('2d')), '--out', out, '--check')).stderr).toContain('is stale');
    expect((await flotilla('synth', saved(file('1d')), '--out', out)).stderr).toContain('TEST_PASSWORD is not set');
  });

  test('flotilla images lists each image and chart once, for all clusters', async () => {
    const folder = folderWith({ 'a/furyctl.yaml': named('a'), 'b/furyctl.yaml': named('b') });
    const { out } = await synth(
      folder,
      '--image-registry',
      'm.example.com/c',
      '--chart-repository',
      'oci://m.example.com/h',
    );
    const lines = async (format: string) =>
      (await flotilla('images', out, '--no-render', '--format', format)).stdout.trim().split('\n');
    const images = await lines('images');
    expect(images).toEqual([...new Set(images)].sort());
    expect(images).toContainEqual(
      expect.stringMatching(/^quay.io\/(jetstack\/cert-manager-webhook:\S+) m.example.com\/c\/\1$/),
    );
    expect(await lines('charts')).toContainEqual(
      expect.stringMatching(/^https:\/\/kubernetes.github.io\/\S+ ingress-nginx \d/),
    );
    expect(JSON.parse((await lines('json')).join('')).images).toHaveLength(images.length);
  });
});
