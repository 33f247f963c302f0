import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request as plainRequest, type Server } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type ApiServer, tempFolder } from '../support';
import { until } from '../support/programs';
import { CLUSTER_DOMAIN, DNS_ADDRESS } from './isolation';

const CONTROLLER_ADDRESS = '10.244.0.1';
const PATIENCE_MS = 30_000;
/** From RFC 6455. haproxy checks the handshake. */
const WEBSOCKET_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

/** Debian's haproxy lacks one keyword that the controller always writes. A reload runs this again, as argument zero. */
const WITHOUT_QUIC = `#!/bin/bash
for arg; do
  shift
  if [ "$previous" = -f ]; then
    written=\${arg%.run} arg=$written.run
    grep -v limited-quic "$written" > "$arg"
  fi
  set -- "$@" "$arg"
  previous=$arg
done
exec -a "$0" haproxy "$@"
`;

/** Plays a node and its network: the real controller and login proxies as processes, stubs for the UIs, and DNS. */
export class EdgeNode {
  private readonly addresses = new Map<string, string>();
  private readonly stubs: Server[] = [];
  private readonly dns = createSocket('udp4');
  private readonly volumes: { id: string; folder: string }[] = [];
  private readonly starters: (() => ChildProcess)[] = [];
  private running: ChildProcess[] = [];
  private runtime = '';
  private readonly logFile = join(tempFolder(), 'log');
  /** The image's shell and tools are BusyBox's. */
  private readonly tools = tempFolder();

  constructor(private readonly server: ApiServer) {
    execFileSync('busybox', ['--install', '-s', this.tools]);
    this.dns.on('message', (query, { port, address }) => this.dns.send(this.answer(query), port, address));
    this.dns.bind(53, DNS_ADDRESS);
  }

  get log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  async apply(...objects: any[]): Promise<void> {
    for (const object of objects) expect(await this.server.apply(object)).toBeUndefined();
  }

  /** A Service whose pod answers every request with its own name and the headers that it got. */
  async addStub(service: any): Promise<void> {
    const { name, namespace } = service.metadata;
    const address = await this.addService(service);
    for (const { port } of service.spec.ports) {
      const stub = createServer(({ headers }, response) =>
        response.end(JSON.stringify({ service: `${namespace}/${name}`, headers })),
      );
      stub.on('upgrade', ({ headers }, socket) => {
        const accept = createHash('sha1')
          .update(headers['sec-websocket-key'] + WEBSOCKET_GUID)
          .digest('base64');
        const fields = ['Connection: Upgrade', 'Upgrade: websocket', `Sec-WebSocket-Accept: ${accept}`];
        socket.on('error', () => {}).end(['HTTP/1.1 101 Switching Protocols', ...fields, '', ''].join('\r\n'));
      });
      this.stubs.push(stub.listen(port, address));
    }
  }

  /** Runs a login proxy's own command, with folders in place of its volumes. */
  async addProxy(service: any, deployment: any): Promise<void> {
    const address = await this.addService(service);
    await this.apply(deployment);
    const { containers, volumes } = deployment.spec.template.spec;
    const [{ command, env, volumeMounts }] = containers;
    const mounts = volumeMounts.map(({ name, mountPath }) => {
      const folder = tempFolder();
      const { secret } = volumes.find((volume) => volume.name === name);
      if (secret) this.volumes.push({ id: `${deployment.metadata.namespace}/${secret.secretName}`, folder });
      return [mountPath, folder];
    });
    const folders = new Map<string, string>(mounts);
    const variables = Object.fromEntries(env.map(({ name, value = address }) => [name, folders.get(value) ?? value]));
    // The kubelet would change these.
    expect(command.join()).not.toMatch(/\$\$|\$\(\w+\)/);
    const PATH = this.tools + delimiter + process.env.PATH;
    this.starters.push(() => this.spawn(command, { ...variables, PATH }));
  }

  /** Runs the controller with the arguments that its chart gives it. */
  addController(daemonSet: any): void {
    const haproxy = join(tempFolder(), 'haproxy');
    writeFileSync(haproxy, WITHOUT_QUIC, { mode: 0o755 });
    const { name, namespace } = daemonSet.metadata;
    this.starters.push(() => {
      this.runtime = tempFolder();
      const external = [
        ...['--external', `--program=${haproxy}`, `--kubeconfig=${this.server.kubeconfig}`],
        ...[`--config-dir=${tempFolder()}`, `--runtime-dir=${this.runtime}`],
        ...[`--ipv4-bind-address=${CONTROLLER_ADDRESS}`, '--disable-ipv6', '--disable-quic', '--sync-period=1s'],
      ];
      const env = { PATH: process.env.PATH, POD_NAME: `${name}-a-b`, POD_NAMESPACE: namespace, POD_IP: '127.0.0.1' };
      const { args } = daemonSet.spec.template.spec.containers[0];
      return this.spawn(['haproxy-ingress-controller', ...args, ...external], env);
    });
  }

  /** Sets a Secret on the server and in the volumes that hold it, or with no `data` takes it out of them. */
  async setSecret(namespace: string, name: string, data: Record<string, string> = {}): Promise<void> {
    const encoded = Object.fromEntries(Object.entries(data).map(([key, value]) => [key, btoa(value)]));
    await this.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, data: encoded });
    for (const { folder } of this.volumes.filter(({ id }) => id === `${namespace}/${name}`)) {
      for (const key of readdirSync(folder).filter((one) => !(one in data))) rmSync(join(folder, key));
      for (const [key, value] of Object.entries(data)) {
        writeFileSync(join(folder, '.next'), value);
        renameSync(join(folder, '.next'), join(folder, key));
      }
    }
  }

  /** Fails at once if a program has ended. */
  until(what: string, check: () => Promise<boolean>): Promise<void> {
    const alive = () => {
      if (this.running.some(({ exitCode }) => exitCode !== null)) throw new Error(this.log.slice(-3000));
      return check();
    };
    return until(what, alive, PATIENCE_MS);
  }

  start(): void {
    this.running = this.starters.map((start) => start());
  }

  /** As when the node loses power. */
  async kill(): Promise<void> {
    const daemon = Number(readFileSync(join(this.runtime, 'haproxy.pid'), 'utf8'));
    const alive = this.running.filter(({ exitCode }) => exitCode === null);
    const ended = alive.map((child) => once(child, 'exit'));
    for (const leader of [...alive.map(({ pid }) => pid as number), daemon]) process.kill(-leader, 'SIGKILL');
    await Promise.all(ended);
  }

  async stop(): Promise<void> {
    this.dns.close();
    for (const stub of this.stubs) stub.close().closeAllConnections();
    await this.kill();
  }

  /** The status is 0 when nothing answers. */
  async get(url: string, headers: Record<string, string> = {}) {
    const { protocol, host, pathname } = new URL(url);
    const [send, port] = protocol === 'https:' ? [tlsRequest, 8443] : [plainRequest, 8080];
    // The chart's default certificate is self-signed.
    const options = { host: CONTROLLER_ADDRESS, port, path: pathname, agent: false, rejectUnauthorized: false };
    try {
      const sent = send({ ...options, headers: { ...headers, host }, signal: AbortSignal.timeout(5000) }).end();
      const [response, socket] = await Promise.race([once(sent, 'response'), once(sent, 'upgrade')]);
      socket?.destroy();
      const body = socket ? '' : await text(response);
      const status: number = response.statusCode;
      return { status, headers: response.headers, seen: status === 200 ? JSON.parse(body) : undefined };
    } catch {
      return { status: 0, headers: {} };
    }
  }

  private spawn([program, ...args]: string[], env: NodeJS.ProcessEnv): ChildProcess {
    const log = openSync(this.logFile, 'a');
    return spawn(program as string, args, { env, detached: true, stdio: ['ignore', log, log] });
  }

  private async addService(service: any): Promise<string> {
    const { name, namespace } = service.metadata;
    const address = `10.244.1.${this.addresses.size + 1}`;
    this.addresses.set(`${name}.${namespace}.svc.${CLUSTER_DOMAIN}`, address);
    await this.apply(service, {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name, namespace, labels: { 'kubernetes.io/service-name': name } },
      addressType: 'IPv4',
      endpoints: [{ addresses: [address], conditions: { ready: true } }],
      ports: service.spec.ports.map(({ name: portName, port }) => ({ name: portName, port })),
    });
    return address;
  }

  /** An A record for a Service's full name, as RFC 1035 lays it out. */
  private answer(query: Buffer): Buffer {
    const labels: string[] = [];
    let end = 12;
    for (let size = query.readUInt8(end); size > 0; size = query.readUInt8(end)) {
      labels.push(query.toString('ascii', end + 1, end + 1 + size));
      end += size + 1;
    }
    const address = this.addresses.get(labels.join('.'));
    const wantsA = query.readUInt16BE(end + 1) === 1;
    const record = address && wantsA ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 5, 0, 4, ...address.split('.').map(Number)] : [];
    const head = [0x85, address ? 0x80 : 0x83, 0, 1, 0, record.length > 0 ? 1 : 0, 0, 0, 0, 0];
    return Buffer.concat([query.subarray(0, 2), Buffer.from(head), query.subarray(12, end + 5), Buffer.from(record)]);
  }
}
