import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { tempFolder } from '../support';
import { freePorts, Programs } from '../support/programs';

export const FLUENTD = ['fluentd', 'fluentd-config'];

/** The operator has this in a file of its own. */
const DISCARD_OWN_LOGS = '<label @FLUENT_LOG>\n<match **>\n@type null\n</match>\n</label>\n';

/** As much of MessagePack as a record needs. A Buffer is text whose bytes need not be UTF-8. */
function pack(value: any): Buffer {
  const head = (type: number, size: number) => Buffer.from([type, size >>> 24, size >>> 16, size >>> 8, size]);
  if (typeof value === 'number') return head(0xce, value);
  if (typeof value === 'string' || Buffer.isBuffer(value))
    return Buffer.concat([head(0xdb, Buffer.byteLength(value)), Buffer.from(value)]);
  if (Array.isArray(value)) return Buffer.concat([head(0xdd, value.length), ...value.map(pack)]);
  return Buffer.concat([head(0xdf, Object.keys(value).length), ...Object.entries(value).flat().map(pack)]);
}

/** Runs the config that the operator makes of a cluster's objects, with its paths in a folder and its store on loopback. */
export class Fluentd {
  private readonly folder = tempFolder();
  private readonly programs = new Programs(this.folder);
  private port = 0;

  async start(cluster: any, storePort: number, { env = {}, edit = (config: string) => config } = {}): Promise<this> {
    [this.port] = (await freePorts(1)) as [number];
    const objects = cluster.objects.map((object) => (object.spec?.s3 ? { ...object, spec: { nullout: {} } } : object));
    let config = execFileSync('fluentd-config', { input: JSON.stringify(objects), encoding: 'utf8' })
      .replace('bind 0.0.0.0', 'bind 127.0.0.1')
      .replace('port 24240', `port ${this.port}`)
      .replaceAll('/buffers/', `${this.folder}/`)
      .replace(/^( +host) opensearch.*/gm, '$1 127.0.0.1')
      .replaceAll('port 9200', `port ${storePort}`)
      .replace(/^( +url) https?:\/\/[^/\n]*/gm, `$1 http://127.0.0.1:${storePort}`)
      .replaceAll('flush_interval 10s', 'flush_interval 1s')
      .replaceAll('retry_max_interval 30', 'retry_max_interval 1')
      // In place of the bucket for errors.
      .replace('@type null', '@type stdout');
    for (const { path, volume } of cluster.object('Logging', 'infra').spec.fluentd.extraVolumes ?? []) {
      const files = tempFolder(Object.entries(cluster.object('ConfigMap', volume.configMap.name).data));
      config = config.replaceAll(path, files);
    }
    const file = join(this.folder, 'fluent.conf');
    writeFileSync(file, edit(config) + DISCARD_OWN_LOGS);
    await this.programs.launch(
      ['fluentd', '--no-supervisor'],
      'worker is now running',
      { config: file },
      { ...process.env, ...env },
    );
    return this;
  }

  /** The records that went to the output for errors. */
  get errors(): string[] {
    return this.log.match(/^\S+ \S+ \S+ kubernetes\.\S+: .{0,300}/gm) ?? [];
  }

  get log(): string {
    return readFileSync(join(this.folder, 'fluentd.log'), 'utf8');
  }

  get bufferedBytes(): number {
    const chunks = readdirSync(this.folder).filter((name) => name.endsWith('.buffer'));
    return chunks.reduce(
      (sum, name) => sum + (statSync(join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  }

  /** As Fluent Bit sends a container's lines. It returns once Fluentd has acknowledged them. */
  async send(kubernetes: any, lines: readonly (string | Buffer)[]): Promise<void> {
    const now = new Date();
    const entries = lines.map((message) => [
      Math.floor(now.getTime() / 1000),
      { time: now.toISOString(), stream: 'stdout', logtag: 'F', message, kubernetes },
    ]);
    const socket = connect(this.port, '127.0.0.1');
    socket.write(pack([`kubernetes.${kubernetes.namespace_name}`, entries, { chunk: randomUUID() }]));
    await once(socket, 'data');
    socket.destroy();
  }

  stop(): Promise<void> {
    return this.programs.stop();
  }
}
