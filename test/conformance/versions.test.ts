import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../../lib/base/yaml/writer';
import { LocalChart } from '../../lib/review/chart-files';
import { run } from '../../lib/review/programs';
import { filesIn } from '../support/folders';
import { flotilla } from '../support/output';
import { ShopRepository } from './fixtures/repositories';
import { needs, tempFolder } from './support';

let repository: ShopRepository;

/** A Rancher Fleet bundle of the shop, as a user's folder. */
function project(helm: object) {
  const folder = tempFolder();
  const [dist, lockFile] = [join(folder, 'dist'), join(folder, 'flotilla.lock')];
  const edit = (options: object) => {
    mkdirSync(join(folder, 'shop'), { recursive: true });
    writeFileSync(join(folder, 'shop/fleet.yaml'), toYaml({ defaultNamespace: 'shop', helm: options } as any));
  };
  edit(helm);
  return {
    dist,
    lockFile,
    edit,
    lock: (...flags: string[]) => flotilla('lock', folder, '--out', dist, ...flags),
    synth: (...flags: string[]) => flotilla('synth', folder, '--out', dist, ...flags),
    version() {
      const [, text] = Object.entries(filesIn(dist)).find(([path]) => path.endsWith('inventory.json'))!;
      return JSON.parse(text).releases[0].version;
    },
  };
}

const shop = (version?: string) => ({ repo: repository.url, chart: 'shop', version });

needs({ programs: ['helm', 'kustomize'] }).describe('with a repository on loopback', () => {
  beforeEach(async () => {
    repository = await new ShopRepository().start();
    for (const version of ['1.0.0', '1.2.0', '2.0.0', '3.0.0-rc.1']) repository.publish(version);
  });
  afterEach(() => repository.stop());

  test.each([
    ['1.x', '1.2.0'],
    [undefined, '2.0.0'],
  ])('lock pins %p to %s, and synth then needs no network', async (range, version) => {
    const user = project(shop(range));
    expect(await user.synth('--strict')).toMatchObject({ status: 1, stderr: expect.stringContaining('flotilla lock') });
    expect(await user.lock()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`: ${version}\n`),
      stderr: '',
    });
    await repository.stop();
    expect((await user.synth('--strict')).status).toBe(0);
    expect(user.version()).toBe(version);
  });

  test('a pin stays until it is updated, or its range changes', async () => {
    const user = project(shop('1.x'));
    await user.lock();
    repository.publish('1.3.0');
    expect((await user.lock()).stdout).toContain('is up to date');
    expect((await user.lock('--update', 'shoq')).stderr).toContain('did you mean "shop"');
    expect((await user.lock('--update', 'shop')).stdout).toContain('shop 1.x: 1.2.0 -> 1.3.0');
    user.edit(shop('2.x'));
    expect((await user.synth()).stderr).toContain('has the range 2.x');
  });

  test.each(['flux', 'rancher-fleet'])('a chart that is published anew is an error, with %s', async (delivery) => {
    const user = project(shop('1.x'));
    await user.lock();
    await user.synth('--delivery', delivery);
    expect((await flotilla('verify', user.dist)).status).toBe(0);
    repository.publish('1.2.0', 'another');
    const pinned = readFileSync(user.lockFile, 'utf8');
    for (const result of [
      await flotilla('verify', user.dist),
      await flotilla('render', user.dist),
      await user.lock(),
    ]) {
      expect(result).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^error: .*1\.2\.0 has another digest/),
      });
    }
    expect(readFileSync(user.lockFile, 'utf8')).toBe(pinned);
    expect((await user.lock('--update')).stdout).toContain('with other content');
  });

  test('the digest is the same for an unpacked chart', async () => {
    const [user, charts] = [project(shop('1.x')), tempFolder()];
    await user.lock();
    await user.synth();
    mkdirSync(join(charts, 'shop-1.2.0'));
    execFileSync('tar', [
      'xf',
      join(repository.folder, 'shop-1.2.0.tgz'),
      '--strip-components=1',
      '-C',
      join(charts, 'shop-1.2.0'),
    ]);
    expect((await flotilla('verify', user.dist, '--charts', charts, '--offline')).status).toBe(0);
  });

  test('a mirror resolves the range, and the pin holds without it', async () => {
    const user = project({ ...shop('1.x'), repo: 'https://charts.example.com' });
    expect((await user.lock('--chart-repository', repository.url)).status).toBe(0);
    await user.synth();
    expect(user.version()).toBe('1.2.0');
  });

  test('outdated lists what is newer, and no pre-release', async () => {
    const user = project(shop('1.0.0'));
    await user.synth();
    const { stdout, status } = await flotilla('outdated', user.dist, '--format', 'json');
    const versions = { version: '1.0.0', compatible: '1.2.0', latest: '2.0.0' };
    expect([status, JSON.parse(stdout)]).toEqual([
      0,
      [{ name: 'shop', repository: repository.url, ...versions, clusters: [expect.any(String)] }],
    ]);
    expect((await flotilla('outdated', user.dist)).stdout).toMatch(/^shop +1\.0\.0 +1\.2\.0 +2\.0\.0 +\S+$/m);
    user.edit(shop('2.0.0'));
    await user.synth();
    expect((await flotilla('outdated', user.dist)).stdout).toBe('No chart has a newer version.\n');
  });

  test('both read a registry', async () => {
    const metadata = { name: 'shop', namespace: 'shop' };
    const spec = { chart: 'shop', version: '~1.0', sourceRef: { kind: 'HelmRepository', name: 'shop' } };
    const user = project({});
    const objects = [
      {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'HelmRepository',
        metadata,
        spec: { type: 'oci', url: repository.registry, insecure: true },
      },
      {
        apiVersion: 'helm.toolkit.fluxcd.io/v2',
        kind: 'HelmRelease',
        metadata,
        spec: { interval: '1h', chart: { spec } },
      },
    ];
    writeFileSync(join(user.dist, '../shop/release.yaml'), objects.map((one) => toYaml(one)).join('---\n'));
    expect(await user.lock()).toMatchObject({ stderr: '', stdout: expect.stringContaining('shop ~1.0: 1.0.0') });
    await user.synth();
    expect((await flotilla('outdated', user.dist)).stdout).toMatch(/^shop +1\.0\.0 +1\.2\.0 +2\.0\.0/m);
  });

  test('a repository that is down gives an error, no lock and no clean verdict', async () => {
    const [open, exact] = [project(shop('1.x')), project(shop('2.0.0'))];
    await exact.synth();
    await repository.stop();
    for (const result of [await open.lock(), await flotilla('outdated', exact.dist)]) {
      expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('connection refused') });
    }
    expect(existsSync(open.lockFile)).toBe(false);
  });

  test('a private repository says how to log in, and that works', async () => {
    repository.login = 'ann:letmein';
    const home = tempFolder();
    const environment = jest.replaceProperty(process, 'env', {
      ...process.env,
      HELM_CONFIG_HOME: home,
      HELM_CACHE_HOME: home,
    });
    try {
      const user = project(shop('1.x'));
      expect(await user.lock()).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/401.*fix: log in with helm repo add/s),
      });
      await run('helm', ['repo', 'add', 'ours', repository.url, '--username=ann', '--password=letmein']);
      repository.publish('1.4.0');
      expect((await user.lock()).stdout).toContain('shop 1.x: 1.4.0');
    } finally {
      environment.restore();
    }
  });

  test('a lock with a merge conflict stops synth, and one with CRLF does not', async () => {
    const user = project(shop('1.x'));
    await user.lock();
    const text = readFileSync(user.lockFile, 'utf8');
    writeFileSync(user.lockFile, text.replaceAll('\n', '\r\n'));
    expect((await user.synth('--strict')).status).toBe(0);
    writeFileSync(user.lockFile, `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> main\n`);
    expect(await user.synth()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: .*flotilla\.lock.*from git/ms),
    });
  });
});

test("the digest of a chart's files is the one that users' locks hold", () => {
  const folder = tempFolder(Object.entries({ 'Chart.yaml': 'name: a\n', 'templates/a.yaml': 'é\n' }));
  expect(new LocalChart(folder).digest).toBe('9e6ce5a490dd9074215028be2be5551ec73adaed7e02681fe3a0bc2213ef8850');
});
