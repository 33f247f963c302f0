import { createPrivateKey } from 'node:crypto';
import { statSync } from 'node:fs';
import { ClusterChart, Fleet, type FleetProps } from '../../lib';
import { ingress, sso } from '../support/edge';
import { filesIn } from '../support/folders';
import { SUBMARINER } from '../support/plugins';
import { project, sealedLookalike, secret } from './project';

const modules = {
  ingress: ingress(),
  auth: sso(),
  monitoring: { type: 'prometheus' },
  tracing: { type: 'tempo' },
} as const;
const fleet = (more: Partial<FleetProps>) =>
  project((app) => new Fleet(app, 'fleet', { clusters: [{ name: 'a' }, { name: 'b' }], ...more }));
const PSK = 'submariner-operator/submariner-psk';

describe('generate', () => {
  test('makes each Secret in the form that its program demands, and prints no value', async () => {
    const repo = fleet({ defaults: { modules } });
    const { status, stdout } = await repo.secrets('generate');
    expect(status).toBe(0);
    const pomerium = repo.plain('a', 'pomerium/pomerium-env');
    expect(Buffer.from(pomerium.COOKIE_SECRET, 'base64')).toHaveLength(32);
    expect(Buffer.from(pomerium.SHARED_SECRET, 'base64')).toHaveLength(32);
    expect(createPrivateKey(atob(pomerium.SIGNING_KEY)).asymmetricKeyDetails).toEqual({ namedCurve: 'prime256v1' });
    const word = expect.stringMatching(/^[A-Za-z][A-Za-z0-9]{39}$/);
    expect(repo.plain('a', 'tracing/minio-tracing-root')).toEqual({ rootUser: word, rootPassword: word });
    expect(repo.plain('a', 'monitoring/grafana-admin')).toEqual({ 'admin-user': word, 'admin-password': word });
    expect(repo.has('dist.secrets/a/secret_kube-system_ldap.yaml')).toBe(false);
    for (const value of Object.values(pomerium)) expect(stdout).not.toContain(value);
  });

  test('keeps them from git and from other users, and synth leaves them alone', async () => {
    const repo = fleet({ defaults: { modules } });
    await repo.secrets('generate');
    expect(repo.read('dist.secrets/.gitignore')).toBe('*\n');
    expect(statSync(repo.at('dist.secrets/a/secret_pomerium_pomerium-env.yaml')).mode & 0o777).toBe(0o600);
    const made = filesIn(repo.at('dist.secrets'));
    repo.synth();
    expect((await repo.secrets('generate')).stdout).toBe('Nothing was generated.\n');
    expect(filesIn(repo.at('dist.secrets'))).toEqual(made);
  });

  test('gives Dex the password that Pomerium has, and each cluster its own', async () => {
    const repo = fleet({ defaults: { modules } });
    await repo.secrets('generate');
    const { IDP_CLIENT_SECRET } = repo.plain('a', 'pomerium/pomerium-env');
    expect(repo.plain('a', 'kube-system/pomerium-env')).toEqual({ IDP_CLIENT_SECRET });
    expect(repo.plain('b', 'pomerium/pomerium-env').IDP_CLIENT_SECRET).not.toBe(IDP_CLIENT_SECRET);
  });

  test('gives a member that comes later the key that the others have', async () => {
    const repo = fleet({ plugins: { submariner: SUBMARINER } });
    await repo.secrets('generate', '--cluster', 'a');
    expect(repo.has('dist.secrets/b')).toBe(false);
    await repo.secrets('generate');
    expect(repo.plain('b', PSK)).toEqual(repo.plain('a', PSK));
  });

  test("makes what a hub's Flux reads on the hub, and the rest for the member", async () => {
    const repo = fleet({
      driveFromHub: true,
      plugins: { submariner: SUBMARINER },
      defaults: { modules: { tracing: modules.tracing } },
    });
    await repo.secrets('generate');
    expect(Object.keys(repo.plain('hub', 'fleet-hub/submariner-psk'))).toEqual(['psk']);
    expect(repo.has('dist.secrets/b/secret_tracing_minio-tracing-root.yaml')).toBe(true);
  });

  test.each([
    [
      'saved under another name',
      'dist.secrets/a/mine.json',
      JSON.stringify(secret('tracing/minio-tracing-root', { rootUser: 'x' })),
    ],
    ['that is only sealed', 'sealed/a/mine.yaml', sealedLookalike('tracing/minio-tracing-root', 'rootUser')],
    ['in a file that it cannot read', 'dist.secrets/a/mine.yaml', 'kind: [Secret'],
  ])('does not replace one %s', async (_, path, text) => {
    const repo = fleet({ defaults: { modules: { tracing: modules.tracing } } });
    repo.save(path, text);
    await repo.secrets('generate');
    expect(repo.has('dist.secrets/a/secret_tracing_minio-tracing-root.yaml')).toBe(false);
    expect(repo.read(path)).toBe(text);
  });

  test('does not guess a shared key that another cluster takes from a store', async () => {
    const psk = { externalSecret: { store: 'vault', key: 'psk' } };
    const clusters = [{ name: 'a', props: { plugins: { submariner: { psk } } } }, { name: 'b' }];
    const repo = fleet({ clusters, plugins: { submariner: SUBMARINER } });
    expect(await repo.secrets('generate')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('must have the same values as'),
    });
    expect(filesIn(repo.at('dist.secrets/b'))).toEqual({});
  });
});

describe('list', () => {
  const alertmanager = {
    slackWebhookUrl: 'https://hooks.example.com/hush',
    deadManSwitchWebhookUrl: { externalSecret: { store: 'vault', key: 'heartbeat' } },
  };
  const cluster = () =>
    project(
      (app) =>
        new ClusterChart(app, 'prod', { modules: { ...modules, monitoring: { type: 'prometheus', alertmanager } } }),
    );

  test('says where each comes from', async () => {
    const repo = cluster();
    repo.save('sealed/prod/a.yaml', sealedLookalike('tracing/minio-tracing-root', 'rootUser'));
    repo.save('sealed/prod/b.yaml', sealedLookalike('shop/db', 'password'));
    const listed = JSON.parse((await repo.secrets('list', '--format', 'json')).stdout);
    const sourceOf = (wanted: string) =>
      listed.find(({ name, field }: any) => name === wanted || field?.endsWith(wanted)).source;
    expect(['slackWebhookUrl', 'deadManSwitchWebhookUrl', 'grafana-admin', 'ldap', 'db'].map(sourceOf)).toEqual([
      'file',
      'external-secrets',
      'generate',
      'manual',
      'sealed',
    ]);
    expect(listed).toContainEqual(
      expect.objectContaining({
        cluster: 'prod',
        namespace: 'tracing',
        keys: ['rootPassword', 'rootUser'],
        problem: 'lacks rootPassword',
      }),
    );
  });

  test('gives the command for one that cannot be random, and no value', async () => {
    const { stdout } = await cluster().secrets('list');
    expect(stdout).toContain('kube-system/ldap: bindPW\n');
    expect(stdout).toContain('kubectl create secret generic ldap --namespace kube-system --from-file=bindPW=FILE');
    expect(stdout).not.toContain('hush');
  });

  test('refuses a cluster that the tree does not have', async () => {
    expect(await cluster().secrets('list', '--cluster', 'prd')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('did you mean "prod"'),
    });
  });
});
