import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { create } from 'tar';
import { run } from '../../../lib/review/programs';
import { chartPath, tempFolder } from '../support';

const OCI_MANIFEST = 'application/vnd.oci.image.manifest.v1+json';

/** All that a cluster fetches, on one loopback port: a Helm repository, a git repository and a registry of one artifact. */
export class Mirror {
  private readonly charts = tempFolder();
  private readonly blobs = new Map<string, Buffer>();
  private manifest = Buffer.alloc(0);
  private readonly server = createServer((request, response) => void this.answer(request, response));
  /** What was asked of any other host. Programs get this server as their proxy, and it passes nothing on. */
  readonly outside: string[] = [];
  host = '';

  constructor(private readonly repository: string) {}

  async start(charts: readonly { name: string; version?: string }[], folders: readonly string[] = []): Promise<void> {
    for (const path of new Set([...charts.map((chart) => chartPath(chart) ?? ''), ...folders])) {
      if (path.endsWith('.tgz')) copyFileSync(path, join(this.charts, basename(path)));
      else await run('helm', ['package', path, '--destination', this.charts]);
    }
    await run('helm', ['repo', 'index', this.charts]);
    this.server.on('connect', (request, socket) => {
      this.outside.push(request.url ?? '');
      socket.destroy();
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.host = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Serves a file beside the charts, and gives its address. */
  serve(name: string, content: string | Buffer): string {
    writeFileSync(join(this.charts, name), content);
    return `http://${this.host}/charts/${name}`;
  }

  get proxy(): Record<string, string> {
    return { HTTP_PROXY: `http://${this.host}`, HTTPS_PROXY: `http://${this.host}`, NO_PROXY: '127.0.0.1' };
  }

  /** What `flux push artifact --path <folder>` does, or with another type of layer `oras push`. */
  async pushArtifact(folder: string, layerType = 'application/vnd.cncf.flux.content.v1.tar+gzip'): Promise<void> {
    const describe = (mediaType: string, content: Buffer) => {
      this.blobs.set(digestOf(content), content);
      return { mediaType, size: content.length, digest: digestOf(content) };
    };
    const config = describe('application/vnd.cncf.flux.config.v1+json', Buffer.from('{}'));
    const layer = describe(layerType, await create({ gzip: true, cwd: folder }, ['.']).concat());
    this.manifest = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType: OCI_MANIFEST, config, layers: [layer] }));
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host, pathname: path } = new URL(request.url ?? '', `http://${this.host}`);
    const send = (body: Buffer | undefined, headers = {}) =>
      void response.writeHead(body ? 200 : 404, { 'content-length': body?.length ?? 0, ...headers }).end(body);
    if (host !== this.host) {
      this.outside.push(host);
      send(undefined);
    } else if (path.startsWith('/charts/')) {
      const file = join(this.charts, basename(path));
      send(existsSync(file) ? readFileSync(file) : undefined);
    } else if (path === '/fleet.git/info/refs') {
      const refs = Buffer.concat([Buffer.from('001e# service=git-upload-pack\n0000'), await this.uploadPack()]);
      send(refs, { 'content-type': 'application/x-git-upload-pack-advertisement' });
    } else if (path === '/fleet.git/git-upload-pack') {
      const wants = await buffer(request.headers['content-encoding'] ? request.pipe(createGunzip()) : request);
      send(await this.uploadPack(wants), { 'content-type': 'application/x-git-upload-pack-result' });
    } else if (path.startsWith('/v2/fleet/manifests/')) {
      send(this.manifest, { 'content-type': OCI_MANIFEST, 'docker-content-digest': digestOf(this.manifest) });
    } else {
      send(path === '/v2/' ? Buffer.from('{}') : this.blobs.get(basename(path)));
    }
  }

  private uploadPack(wants?: Buffer): Promise<Buffer> {
    const git = spawn('git', [
      'upload-pack',
      '--stateless-rpc',
      ...(wants ? [] : ['--advertise-refs']),
      this.repository,
    ]);
    git.stdin.end(wants);
    return buffer(git.stdout);
  }
}

function digestOf(content: Buffer): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}
