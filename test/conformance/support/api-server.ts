import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describeObject, isCrd } from '../../../lib/kernel/kubernetes';
import { servedVersions } from '../../../lib/review/objects';
import { freePorts, Programs, until } from './programs';
import { tempFolder } from './render';

/** An etcd and a kube-apiserver on loopback. With no controller and no node, objects are validated and stored only. */
export class ApiServer {
  private readonly folder = tempFolder();
  private readonly token = randomUUID();
  private readonly programs = new Programs(this.folder);
  private readonly resources = new Map<string, any>();
  private agent?: Agent;
  private port = 0;
  /** For `kubectl --kubeconfig`. */
  readonly kubeconfig = join(this.folder, 'kubeconfig');

  async start({ webhooks = false } = {}): Promise<this> {
    const [client, peer, port = 0] = await freePorts(3);
    this.port = port;
    const file = (name: string) => join(this.folder, name);
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(file('sa.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    writeFileSync(file('tokens.csv'), `${this.token},admin,admin,system:masters\n`);
    await this.programs.launch('etcd', 'serving client traffic', {
      name: 'test',
      logger: 'zap',
      'data-dir': file('etcd'),
      'listen-client-urls': `http://127.0.0.1:${client}`,
      'advertise-client-urls': `http://127.0.0.1:${client}`,
      'listen-peer-urls': `http://127.0.0.1:${peer}`,
      'initial-advertise-peer-urls': `http://127.0.0.1:${peer}`,
      'initial-cluster': `test=http://127.0.0.1:${peer}`,
    });
    await this.programs.launch('kube-apiserver', 'Serving securely', {
      'etcd-servers': `http://127.0.0.1:${client}`,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '10.96.0.0/16',
      'cert-dir': this.folder,
      'token-auth-file': file('tokens.csv'),
      'authorization-mode': 'RBAC',
      'service-account-key-file': file('sa.key'),
      'service-account-signing-key-file': file('sa.key'),
      'service-account-issuer': `https://127.0.0.1:${port}`,
      'allow-privileged': true,
      // A Service is then reached through its endpoints, of which there are none, so its address is never dialled.
      'enable-aggregator-routing': true,
      // No pod runs, so a stored webhook is called only by a test of what happens when it is down.
      'disable-admission-plugins': `ServiceAccount,MutatingAdmissionWebhook${webhooks ? '' : ',ValidatingAdmissionWebhook'}`,
    });
    this.agent = new Agent({ ca: readFileSync(file('apiserver.crt')), keepAlive: true });
    const authority = readFileSync(file('apiserver.crt'), 'base64');
    const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': authority };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token: this.token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    };
    writeFileSync(this.kubeconfig, JSON.stringify(config));
    for (const path of ['/readyz', '/api/v1/namespaces/default', '/api/v1/namespaces/kube-system']) {
      await until(path, async () => (await this.call('GET', path)).ok);
    }
    return this;
  }

  async stop(): Promise<void> {
    this.agent?.destroy();
    await this.programs.stop();
  }

  /** Server-side apply with strict field validation, as Flux does it. Gives the server's objection, if it has one. */
  async apply(given: any, { dryRun = false } = {}): Promise<string | undefined> {
    // The server would dial a conversion webhook or an APIService's backend.
    const object = isCrd(given) ? { ...given, spec: { ...given.spec, conversion: undefined } } : given;
    const dry = dryRun || object.kind === 'APIService';
    const path = await this.pathOf(object);
    if (!path) return `${describeObject(object)}: the server has no kind ${object.kind} in ${object.apiVersion}`;
    const query = `fieldManager=test&force=true&fieldValidation=Strict${dry ? '&dryRun=All' : ''}`;
    const { ok, body } = await this.call('PATCH', `${path}?${query}`, object);
    if (!ok) return `${describeObject(object)}: ${JSON.parse(body).message}`;
    for (const version of isCrd(object) && !dry ? servedVersions(object) : []) {
      const { group, names } = object.spec;
      await until(object.metadata.name, () => this.resourceOf(`${group}/${version}`, names.kind));
    }
    return undefined;
  }

  /** What the server has at a path, such as `/openapi/v2`. */
  async read(path: string): Promise<any> {
    const { ok, body } = await this.call('GET', path);
    return ok ? JSON.parse(body) : undefined;
  }

  /** The stored form of an object. */
  async get(object: any): Promise<any> {
    const { ok, body } = await this.call('GET', (await this.pathOf(object)) ?? '/absent');
    if (!ok) throw new Error(`${describeObject(object)}: ${body}`);
    return JSON.parse(body);
  }

  /** As `get`, with `undefined` for an object that is not there. */
  async find(apiVersion: string, kind: string, name: string, namespace?: string): Promise<any> {
    const { ok, body } = await this.call(
      'GET',
      (await this.pathOf({ apiVersion, kind, metadata: { name, namespace } })) ?? '/absent',
    );
    return ok ? JSON.parse(body) : undefined;
  }

  /** The objects of a kind in every namespace; none while the server lacks the kind. */
  async list(apiVersion: string, kind: string): Promise<any[]> {
    const resource = await this.resourceOf(apiVersion, kind);
    const { ok, body } = await this.call('GET', resource ? `${prefixOf(apiVersion)}/${resource.name}` : '/absent');
    return ok ? JSON.parse(body).items.map((item: any) => ({ apiVersion, kind, ...item })) : [];
  }

  /** A merge patch of an object, or of a part such as `/status`. Gives the server's objection, if it has one. */
  async patch(object: any, patch: object, part = ''): Promise<string | undefined> {
    const { ok, body } = await this.call('PATCH', `${await this.pathOf(object)}${part}`, patch, 'merge-patch+json');
    return ok ? undefined : `${describeObject(object)}: ${JSON.parse(body).message}`;
  }

  private async pathOf({ apiVersion, kind, metadata }: any): Promise<string | undefined> {
    const resource = await this.resourceOf(apiVersion, kind);
    const scope = resource?.namespaced ? `/namespaces/${metadata.namespace ?? 'default'}` : '';
    return resource && `${prefixOf(apiVersion)}${scope}/${resource.name}/${encodeURIComponent(metadata.name)}`;
  }

  private async resourceOf(apiVersion: string, kind: string): Promise<any> {
    if (!this.resources.has(`${apiVersion}/${kind}`)) {
      const { ok, body } = await this.call('GET', prefixOf(apiVersion));
      for (const resource of ok ? JSON.parse(body).resources : []) {
        if (!resource.name.includes('/')) this.resources.set(`${apiVersion}/${resource.kind}`, resource);
      }
    }
    return this.resources.get(`${apiVersion}/${kind}`);
  }

  private async call(
    method: string,
    path: string,
    body?: unknown,
    form = 'apply-patch+yaml',
  ): Promise<{ ok: boolean; body: string }> {
    const type = body ? `application/${form}` : 'application/json';
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': type };
    const sent = request({ host: '127.0.0.1', port: this.port, agent: this.agent, method, path, headers });
    const [response] = await once(sent.end(body ? JSON.stringify(body) : undefined), 'response');
    return { ok: response.statusCode < 300, body: await text(response) };
  }
}

/** Lends an empty API server. */
export async function withApiServer<T>(work: (server: ApiServer) => Promise<T>, options = {}): Promise<T> {
  const server = new ApiServer();
  try {
    return await work(await server.start(options));
  } finally {
    await server.stop();
  }
}

function prefixOf(apiVersion: string): string {
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
}
