import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer } from 'node:tls';
import { compareSync, hashSync } from 'bcryptjs';
import { parse } from 'yaml';
import { ClusterChart, Fleet } from '../../lib';
import { TLS_IDENTITY_NAME } from '../../lib/kernel/inventory';
import { GENERATORS } from '../../lib/secrets/random';
import { ingress } from '../support/edge';
import { flotilla } from '../support/output';
import { METRIC } from '../support/plugins';
import { project, secret } from './project';

const monitoring = { type: 'prometheus', overrides: { ingresses: { grafana: { ingressClass: 'nginx' } } } } as const;
const both = ingress({ nginx: { type: 'single' }, infrastructureIngressController: 'haproxy' });
const fleet = () =>
  project(
    (app) =>
      new Fleet(app, 'fleet', {
        clusters: [{ name: 'a' }, { name: 'b' }],
        defaults: { modules: { ingress: both, monitoring } },
      }),
  );
const pathOf = (cluster: string, id: string) => `dist.secrets/${cluster}/secret_${id.replace('/', '_')}.yaml`;
const read = (repo, cluster: string, id: string) => parse(repo.read(pathOf(cluster, id))).stringData;

describe('generate', () => {
  test('makes one password for each cluster, hashed in the form of each controller, and says where it is', async () => {
    const repo = fleet();
    const { status, stdout } = await repo.secrets('generate');
    const [{ username, password }, other] = ['a', 'b'].map((name) => read(repo, name, 'kube-system/ui-password'));
    expect([status, username]).toEqual([0, 'admin']);
    expect(password).not.toBe(other.password);
    const hashes = [
      read(repo, 'a', 'monitoring/basic-auth-users').admin,
      read(repo, 'a', 'forecastle/basic-auth-users').admin,
      read(repo, 'a', 'monitoring/basic-auth').auth.trim().replace('admin:', ''),
    ];
    expect(hashes.map((hash) => compareSync(password, hash))).toEqual([true, true, true]);
    expect(stdout).toContain("each cluster's secret_kube-system_ui-password.yaml");
    expect(stdout).not.toContain(password);
    expect((await repo.secrets('generate')).stdout).toBe('Nothing was generated.\n');
  });

  test("gives a new UI the cluster's users, and makes no second password", async () => {
    const repo = fleet();
    const ops = hashSync('theirs', 4);
    repo.save('dist.secrets/a/mine.yaml', secret('monitoring/basic-auth-users', { ops }));
    await repo.secrets('generate');
    expect(read(repo, 'a', 'forecastle/basic-auth-users')).toEqual({ ops });
    expect(read(repo, 'a', 'monitoring/basic-auth')).toEqual({ auth: `ops:${ops}\n` });
    expect(repo.has(pathOf('a', 'kube-system/ui-password'))).toBe(false);
  });

  test('makes the same hashes again from a password that was kept', async () => {
    const repo = fleet();
    await repo.secrets('generate');
    const ids = ['monitoring/basic-auth-users', 'forecastle/basic-auth-users', 'monitoring/basic-auth'];
    const first = ids.map((id) => read(repo, 'a', id));
    for (const id of ids) rmSync(repo.at(pathOf('a', id)));
    await repo.secrets('generate');
    expect(ids.map((id) => read(repo, 'a', id))).toEqual(first);
  });
});

describe('a malformed Secret', () => {
  const HASH = hashSync('CANARY', 4);
  test.each([
    ['plain text', 'basic-auth-users', { admin: 'CANARY' }],
    ['a hash with two line breaks', 'basic-auth-users', { admin: `${HASH}\n\n` }],
    ['an htpasswd file for HAProxy', 'basic-auth-users', { auth: `admin:${HASH}\n` }],
    ['plain text for nginx', 'basic-auth', { auth: 'admin:CANARY' }],
  ])('is refused by secrets and verify: %s', async (_, name, data) => {
    const fields = name === 'basic-auth' ? { haproxy: undefined, nginx: { type: 'single' } as const } : {};
    const repo = project((app) => new ClusterChart(app, 'a', { modules: { ingress: ingress(fields) } }));
    repo.save('dist.secrets/a/users.yaml', secret(`forecastle/${name}`, data));
    const verified = await flotilla('verify', repo.at('dist'), '--offline', '--cache', repo.at('cache'));
    for (const { status, stdout, stderr } of [await repo.secrets('list'), await repo.secrets('generate'), verified]) {
      expect(status).not.toBe(0);
      expect(stderr).toMatch(new RegExp(`^error: .*users.yaml: Secret forecastle/${name} `, 'm'));
      expect(stdout + stderr).not.toMatch(/CANARY|\$2b\$/);
    }
  });
});

describe("Thanos' identity", () => {
  test('is the same on the hub and on every member', async () => {
    const clusters = [{ name: 'a' }, { name: 'b' }];
    const repo = project((app) => new Fleet(app, 'fleet', { clusters, plugins: { metric: METRIC } }));
    await repo.secrets('generate');
    const identity = repo.plain('hub', 'fleet-hub/thanos-mutual-tls');
    expect(new X509Certificate(identity['identity.pem']).checkHost(TLS_IDENTITY_NAME)).toBe(TLS_IDENTITY_NAME);
    for (const { name } of clusters) expect(repo.plain(name, 'monitoring/thanos-mutual-tls')).toEqual(identity);
  });

  test('lets its holder in, and no one else', async () => {
    const [ours, theirs] = [0, 1].map(() => GENERATORS['tls-identity']());
    const server = createServer({ cert: ours, key: ours, ca: ours, requestCert: true }, (socket) => socket.end('in'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const answer = (pem?: string) =>
      new Promise((resolve) => {
        const { port } = server.address() as any;
        const options = { host: '127.0.0.1', port, servername: TLS_IDENTITY_NAME, ca: ours, cert: pem, key: pem };
        const refused = () => resolve('refused');
        connect(options).setEncoding('utf8').on('data', resolve).on('error', refused).on('close', refused);
      });
    const answers = [await answer(ours), await answer(theirs), await answer()];
    server.close();
    expect(answers).toEqual(['in', 'refused', 'refused']);
  });
});
