import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { digest } from '../../lib/review/content-cache';
import { flotilla } from '../support/output';
import { chart, FIXTURE_CHARTS, shop } from './fixtures/shop';
import { needs, tempFolder, writeTree } from './support';

const withHelm = needs({ programs: ['helm', 'kustomize'] });

withHelm.describe('verify pulls from a chart repository on loopback', () => {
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

/** Verifies the shop, with one wrong key, from a source on a server of our own. */
async function expectPulled(source: (host: string) => object, listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    const cluster = shop({ chart: source(`127.0.0.1:${(server.address() as any).port}`), values: { replica: 1 } });
    // Flux's switch for a registry with no TLS, which a user sets with a patch.
    const files = [...cluster.files].map(
      ([path, text]) => [path, String(text).replace(/^( +)type: oci$/m, '$&\n$1insecure: true')] as const,
    );
    const { stdout, stderr } = await flotilla('verify', tempFolder(files));
    expect(stderr).toContain('values.replica: chart shop does not know');
    expect(stdout).toContain('1 error, 0 warnings, 0 unchecked');
  } finally {
    server.close();
  }
}

withHelm.test('verify pulls from a registry on loopback', () => {
  const cwd = tempFolder();
  execFileSync('helm', ['package', join(FIXTURE_CHARTS, 'shop-1.0.0')], { cwd });
  const served = new Map<string, { mediaType: string; content: Buffer }>();
  const publish = (mediaType: string, content: Buffer) => {
    served.set(`sha256:${digest(content)}`, { mediaType, content });
    return { mediaType, digest: `sha256:${digest(content)}`, size: content.length };
  };
  const config = publish('application/vnd.cncf.helm.config.v1+json', Buffer.from('{"name":"shop","version":"1.0.0"}'));
  const layer = publish(
    'application/vnd.cncf.helm.chart.content.v1.tar+gzip',
    readFileSync(join(cwd, 'shop-1.0.0.tgz')),
  );
  const manifest = publish(
    'application/vnd.oci.image.manifest.v1+json',
    Buffer.from(JSON.stringify({ schemaVersion: 2, config, layers: [layer] })),
  );
  return expectPulled(
    (host) => chart('shop', '1.0.0', `oci://${host}/charts`),
    ({ url = '' }, response) => {
      const name = url === '/v2/charts/shop/manifests/1.0.0' ? manifest.digest : basename(url);
      const found = served.get(name);
      if (!found) return void response.writeHead(404).end();
      const headers = {
        'content-type': found.mediaType,
        'content-length': found.content.length,
        'docker-content-digest': name,
      };
      response.writeHead(200, headers).end(found.content);
    },
  );
});

needs({ programs: ['helm', 'git'] }).test('verify pulls from a git repository on loopback', () => {
  const cwd = tempFolder();
  cpSync(join(FIXTURE_CHARTS, 'shop-1.0.0'), join(cwd, 'deploy/shop'), { recursive: true });
  const git = (args: string) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args.split(' ')], { cwd });
  for (const args of ['init --quiet', 'add .', 'commit --quiet --message=chart', 'tag v1']) git(args);
  return expectPulled(
    (host) => ({ gitUrl: `http://${host}/shop.git`, ref: { tag: 'v1' }, path: 'deploy/shop' }),
    async (request, response) => {
      const isList = request.method === 'GET';
      const input = await buffer(request);
      response.setHeader('content-type', `application/x-git-upload-pack-${isList ? 'advertisement' : 'result'}`);
      if (isList) response.write('001e# service=git-upload-pack\n0000');
      const flags = ['--stateless-rpc', ...(isList ? ['--advertise-refs'] : [])];
      response.end(spawnSync('git', ['upload-pack', ...flags, cwd], { input }).stdout);
    },
  );
});
