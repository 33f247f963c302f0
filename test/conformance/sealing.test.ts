import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { parse } from 'yaml';
import { ClusterChart, Fleet } from '../../lib';
import { project, secret, textOf } from '../secrets/project';
import { filesIn, folderWith } from '../support/folders';
import { SUBMARINER } from '../support/plugins';
import { needs } from './support';

const SEALED = 'sealed/prod/secret_tracing_minio-tracing-root.sops.yaml';
const AWKWARD = 'a/b@c: #1xyz\n"ü"';

function newKey() {
  const file = `${folderWith()}/key`;
  execFileSync('age-keygen', ['-o', file], { stdio: 'ignore' });
  const open = (path: string) =>
    parse(
      execFileSync('sops', ['decrypt', path], {
        env: { ...process.env, SOPS_AGE_KEY_FILE: file },
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    );
  return { file, open, recipient: execFileSync('age-keygen', ['-y', file], { encoding: 'utf8' }) };
}

const withPassword = (password: string) => (app: any) =>
  new ClusterChart(app, 'prod', {
    modules: { tracing: { type: 'tempo', minio: { rootUser: { username: 'minio', password } } } },
  });

async function sealed() {
  const key = newKey();
  const repo = project(withPassword(AWKWARD));
  repo.save('sealed/prod/recipients.txt', `\uFEFF# prod\r\n${key.recipient.trim()}\r\n`);
  expect(await repo.secrets('seal')).toMatchObject({ status: 0, stderr: '' });
  return { repo, key, first: repo.read(SEALED), password: () => textOf(key.open(repo.at(SEALED))).rootPassword };
}

needs({ programs: ['sops', 'age-keygen'] }).describe('flotilla secrets seal, with the real sops', () => {
  afterEach(() => delete process.env.SOPS_AGE_KEY_FILE);

  test("the cluster's key opens the copy in the tree, which a synth with no key and no value makes", async () => {
    const { repo, key, first } = await sealed();
    expect(first).not.toContain(Buffer.from(AWKWARD).toString('base64'));
    rmSync(repo.at('dist.secrets'), { recursive: true });
    repo.synth((app) => new ClusterChart(app, 'prod', { modules: { tracing: { type: 'tempo' } } }));
    const copy = repo.at(SEALED.replace('sealed/prod', 'dist/prod/units/secrets'));
    expect(textOf(key.open(copy))).toEqual({ rootUser: 'minio', rootPassword: AWKWARD });
    expect(() => newKey().open(copy)).toThrow();
  });

  test('a file is rewritten only when its content changed, which takes no private key', async () => {
    const { repo, first, password } = await sealed();
    expect((await repo.secrets('seal')).stdout).toBe('Nothing was sealed.\n');
    expect(repo.read(SEALED)).toBe(first);
    repo.synth(withPassword('second-password'));
    await repo.secrets('seal');
    expect(password()).toBe('second-password');
  });

  test('on another machine it compares with a key, and without one replaces nothing unless forced', async () => {
    const { repo, key, first, password } = await sealed();
    rmSync(repo.at('dist.secrets'), { recursive: true });
    repo.synth();
    expect(await repo.secrets('seal')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot be opened'),
    });
    process.env.SOPS_AGE_KEY_FILE = key.file;
    expect(await repo.secrets('seal')).toMatchObject({ status: 0, stdout: 'Nothing was sealed.\n' });
    expect(repo.read(SEALED)).toBe(first);

    delete process.env.SOPS_AGE_KEY_FILE;
    rmSync(repo.at('dist.secrets'), { recursive: true });
    repo.synth(withPassword('second-password'));
    await repo.secrets('seal', '--force');
    expect(password()).toBe('second-password');
  });

  test("an old copy does not undo a colleague's rotation", async () => {
    const { repo, key, password } = await sealed();
    const colleague = project(withPassword('rotated-password'));
    colleague.save('sealed/prod/recipients.txt', key.recipient);
    await colleague.secrets('seal');
    cpSync(colleague.at(SEALED), repo.at(SEALED));
    process.env.SOPS_AGE_KEY_FILE = key.file;
    expect((await repo.secrets('seal')).stderr).toContain('is older than');
    expect(password()).toBe('rotated-password');
  });

  test('other recipients get the same value, even where only the sealed file is left', async () => {
    const { repo, key, first } = await sealed();
    const [next, operator] = [newKey(), newKey()];
    rmSync(repo.at('dist.secrets'), { recursive: true });
    repo.save('sealed/prod/recipients.txt', next.recipient);
    repo.save('sealed/recipients.txt', operator.recipient);
    expect((await repo.secrets('seal')).status).toBe(1);
    expect(repo.read(SEALED)).toBe(first);
    process.env.SOPS_AGE_KEY_FILE = key.file;
    await repo.secrets('seal');
    for (const one of [next, operator]) expect(textOf(one.open(repo.at(SEALED))).rootPassword).toBe(AWKWARD);
    expect(() => key.open(repo.at(SEALED))).toThrow();
  });

  test("a Secret saved from kubectl get loses the copy of its values in kubectl's annotation", async () => {
    const { repo, key } = await sealed();
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"stringData":{"password":"hush"}}' };
    const metadata = {
      name: 'db',
      namespace: 'shop',
      annotations,
      labels: { team: 'a' },
      resourceVersion: '7',
      uid: 'u',
    };
    repo.save('dist.secrets/prod/db.yaml', {
      kind: 'List',
      items: [{ ...secret('shop/db', { password: 'hush' }), metadata }],
    });
    await repo.secrets('seal');
    const path = 'sealed/prod/secret_shop_db.sops.yaml';
    expect(parse(repo.read(path)).metadata).toEqual({ name: 'db', namespace: 'shop', labels: { team: 'a' } });
    expect(textOf(key.open(repo.at(path)))).toEqual({ password: 'hush' });
  });

  test.each([
    ['text under data', { ...secret('shop/db', {}), data: { password: 'hush!' } }, 'has no base64 in data.password'],
    ['a number', secret('shop/db', { pin: 1234 }), 'put it in quotes'],
    [
      "the cluster's own key",
      secret('flux-system/sops-age', { 'age.agekey': 'hush' }),
      'the engine needs it to read the tree',
    ],
  ])('%s is not sealed', async (_, object, message) => {
    const { repo } = await sealed();
    const before = filesIn(repo.at('sealed'));
    repo.save('dist.secrets/prod/own.yaml', object);
    const { stderr } = await repo.secrets('seal');
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/hush|1234\b/);
    expect(filesIn(repo.at('sealed'))).toEqual(before);
  });

  test('a password from a file that an editor saved is sealed as it is, with a warning', async () => {
    const { repo, key } = await sealed();
    repo.save('dist.secrets/prod/db.yaml', secret('shop/db', { password: 'hush\n' }));
    expect((await repo.secrets('seal')).stderr).toMatch(/^warning: .*password of Secret shop\/db ends in a line break/);
    expect(textOf(key.open(repo.at('sealed/prod/secret_shop_db.sops.yaml')))).toEqual({ password: 'hush\n' });
  });

  test('recipients must be there, and must be public keys', async () => {
    const repo = project(withPassword(AWKWARD));
    expect((await repo.secrets('seal')).stderr).toContain('age-keygen -y prod.agekey > ');
    repo.save('sealed/prod/recipients.txt', '');
    cpSync(newKey().file, repo.at('sealed/prod/recipients.txt'));
    const { stderr } = await repo.secrets('seal');
    expect(stderr).toContain('recipients.txt:3: is a private key');
    expect(stderr).not.toContain('AGE-SECRET-KEY');
  });

  test('generate takes a shared key out of a sealed file, or says that it cannot', async () => {
    const key = newKey();
    const repo = project(
      (app) =>
        new Fleet(app, 'fleet', { clusters: [{ name: 'a' }, { name: 'b' }], plugins: { submariner: SUBMARINER } }),
    );
    repo.save('sealed/a/recipients.txt', key.recipient);
    await repo.secrets('generate', '--cluster', 'a');
    await repo.secrets('seal');
    const psk = repo.plain('a', 'submariner-operator/submariner-psk');
    rmSync(repo.at('dist.secrets'), { recursive: true });
    expect(await repo.secrets('generate')).toMatchObject({ status: 1, stdout: 'Nothing was generated.\n' });
    process.env.SOPS_AGE_KEY_FILE = key.file;
    await repo.secrets('generate');
    expect(repo.plain('b', 'submariner-operator/submariner-psk')).toEqual(psk);
  });
});

needs({ programs: ['sops'] }).test('a Secret is sealed to a KMS key, for which Flux needs no key Secret', async () => {
  const arn = 'arn:aws:kms:eu-west-1:111122223333:alias/prod';
  const asked: string[] = [];
  const kms = createServer(async (request, response) => {
    const { KeyId, Plaintext } = (await json(request)) as any;
    asked.push(KeyId);
    response.end(JSON.stringify({ KeyId, CiphertextBlob: Plaintext }));
  });
  await once(kms.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(kms.address() as any).port}`;
  const login = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test', AWS_EC2_METADATA_DISABLED: 'true' };
  const env = jest.replaceProperty(process, 'env', {
    ...process.env,
    ...login,
    AWS_ENDPOINT_URL: url,
    HTTPS_PROXY: url,
  });
  try {
    const repo = project(withPassword('first-password'));
    repo.save('sealed/prod/recipients.txt', `${arn}\n`);
    expect(await repo.secrets('seal')).toMatchObject({ status: 0, stderr: '' });
    expect((await repo.secrets('seal')).stdout).toBe('Nothing was sealed.\n');
    expect(asked).toEqual([arn]);
    repo.synth(withPassword('first-password'));
    expect(parse(repo.read('dist/prod/flux/secrets.yaml')).spec.decryption).toEqual({ provider: 'sops' });
    expect(repo.read('dist/prod/inventory.json')).not.toContain('sops-age');
  } finally {
    env.restore();
    kms.close();
  }
});
