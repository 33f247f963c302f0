import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { flotilla } from '../support/output';
import { chart, FIXTURE_CHARTS, shop } from './fixtures/shop';
import { needs, tempFolder, writeTree } from './support';

const withHelm = needs({ programs: ['helm', 'kustomize'] });

withHelm.describe('flotilla verify', () => {
  const verify = (tree: string, ...args: string[]) =>
    flotilla('verify', tree, '--charts', FIXTURE_CHARTS, '--offline', ...args);

  test('a sound tree ends with 0 and a count', async () => {
    const stdout = '1 cluster, 1 release: 0 errors, 0 warnings, 0 unchecked\n';
    expect(await verify(writeTree(shop()))).toEqual({ status: 0, stdout, stderr: '' });
    expect(await verify(join(writeTree(shop()), 'test'))).toEqual({ status: 0, stdout, stderr: '' });
  });

  test('every fault is told at once, with its cluster', async () => {
    const { status, stderr } = await verify(writeTree(shop({ values: { replica: 1, existingSecret: 'login' } })));
    expect(status).toBe(1);
    expect(stderr.match(/^error: cluster test: units\/shop: /gm)).toHaveLength(2);
  });

  test('an unchecked release is not a pass', async () => {
    const { status, stdout } = await verify(writeTree(shop({ chart: chart('absent') })));
    expect([status, stdout]).toEqual([1, expect.stringContaining('1 unchecked')]);
  });

  test('a warning fails only with --strict', async () => {
    const tree = writeTree(shop({ values: { tuning: { sample: 1 } } }));
    expect([(await verify(tree)).status, (await verify(tree, '--strict')).status]).toEqual([0, 1]);
  });

  test('a tree that lacks a file names it', async () => {
    const tree = writeTree(shop());
    rmSync(join(tree, 'test/units/shop/manifests.yaml'));
    expect(await verify(tree)).toMatchObject({ status: 1, stderr: expect.stringContaining('shop/manifests.yaml') });
  });

  test.each([
    [() => [join(tempFolder(), 'dist')], /is not a folder.*run flotilla synth/s],
    [() => [tempFolder()], /holds no <cluster>\/inventory\.json/],
    [() => [writeTree(shop()), '--cluster', 'tets'], /no cluster "tets".*did you mean "test"/s],
    [() => [writeTree(shop()), '--charts', join(tempFolder(), 'charts')], /is not a folder of charts/],
    [() => [writeTree(shop()), '--kubernetes-version', 'new'], /"new" is not a Kubernetes version/],
  ])('bad arguments are named: %#', async (args, message) => {
    const result = await flotilla('verify', ...args(), '--offline');
    expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
  });
});

withHelm.describe('flotilla verify, with a chart repository on loopback', () => {
  const folder = tempFolder();
  let requests: string[] = [];
  let url = '';
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    const path = join(folder, basename(request.url ?? ''));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  const tree = (version: string, values = {}) => writeTree(shop({ chart: chart('shop', version, url), values }));

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${(server.address() as any).port}`;
    for (const version of ['1.0.0', '1.2.0']) {
      execFileSync('helm', ['package', join(FIXTURE_CHARTS, 'shop-1.0.0'), '--version', version], { cwd: folder });
    }
    execFileSync('helm', ['repo', 'index', folder, '--url', url]);
  });
  beforeEach(() => {
    requests = [];
  });
  afterAll(() => once(server.close(), 'close'));

  test('a missing chart is pulled, and checked like any other', async () => {
    const { status, stderr } = await flotilla('verify', tree('1.0.0', { sessions: { enabled: true, sise: 1 } }));
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: [^\n]*values\.sessions\.sise.*"size"\?\n$/s)]);
    expect(requests).toEqual(['/index.yaml', '/shop-1.0.0.tgz']);
  });

  test('a range takes the newest that it allows', async () => {
    expect((await flotilla('verify', tree('^1.0.0'))).status).toBe(0);
    expect(requests).toContain('/shop-1.2.0.tgz');
  });

  test('a version that the repository lacks is unchecked', async () => {
    const { status, stderr } = await flotilla('verify', tree('9.0.0'));
    expect([status, stderr]).toEqual([1, expect.stringContaining('unchecked: shop-9.0.0 could not be pulled')]);
  });

  test('nothing is asked for with --offline, or when the folder has the archive', async () => {
    expect((await flotilla('verify', tree('1.0.0'), '--offline')).stdout).toContain('1 unchecked');
    expect((await flotilla('verify', tree('1.0.0'), '--charts', folder)).status).toBe(0);
    expect(requests).toEqual([]);
  });

  test('--cache keeps an exact version, and looks a range up again', async () => {
    const cache = tempFolder();
    for (const version of ['1.0.0', '1.0.0', '1.x', '1.x']) await flotilla('verify', tree(version), '--cache', cache);
    expect(requests.filter((path) => path === '/index.yaml')).toHaveLength(3);
  });
});
