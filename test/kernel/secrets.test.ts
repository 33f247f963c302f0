import { Testing } from 'cdk8s';
import { ClusterChart } from '../../lib';
import { Reporter } from '../../lib/base/diagnostics';
import { type SecretFormat, type SecretUse, useSecret } from '../../lib/kernel/secrets/secrets';
import { Unit } from '../../lib/kernel/unit';
import { synthApp, synthConstruct } from '../../lib/testing';

const format: SecretFormat<'user' | 'password'> = {
  description: 'A login',
  parts: { user: {}, password: { generate: 'alphanumeric' } },
  keys: { password: 'password', line: { compose: ({ user, password }) => `${user}:${password}` } },
  renamable: true,
};

function using(source: SecretUse<'user' | 'password'>['source']) {
  const said: string[] = [];
  const report = new Reporter(({ message }) => said.push(message));
  let handle!: ReturnType<typeof useSecret>;
  const cluster = synthConstruct((scope) => {
    handle = useSecret(scope, { namespace: 'apps', name: 'login', format, source, report });
  });
  return { cluster, handle, said };
}

test('a literal is kept out of the tree, which is the same whatever its value', () => {
  const { cluster } = using({ user: 'ann', password: 'first' });
  expect(cluster.model.literalSecrets).toMatchObject([{ data: { password: btoa('first'), line: btoa('ann:first') } }]);
  expect(cluster.files).toEqual(using({ user: 'bob', password: 'second' }).cluster.files);
  expect(cluster.files).toEqual(using(undefined).cluster.files);
});

test('a reference is listed under its own name and keys', () => {
  const { cluster, handle } = using({ name: 'mine', keys: { password: 'pw' } });
  expect(handle.keyRef('password')).toEqual({ name: 'mine', key: 'pw' });
  expect(cluster.inventory.secrets).toMatchObject([{ namespace: 'apps', name: 'mine', keys: ['line', 'pw'] }]);
  expect(cluster.files.get('test/bootstrap/namespaces.yaml')).toContain('name: apps');
});

test('an external secret is fetched part by part and put together', () => {
  const { cluster } = using({ externalSecret: { store: 'vault', key: 'db', properties: { user: 'login' } } });
  expect(cluster.find('ExternalSecret', 'login').spec).toMatchObject({
    target: { template: { data: { line: '{{ .user }}:{{ .password }}' } } },
    data: [
      { secretKey: 'user', remoteRef: { key: 'db', property: 'login' } },
      { secretKey: 'password', remoteRef: { key: 'db', property: 'password' } },
    ],
  });
});

test('half a literal makes no Secret, and says so', () => {
  const { cluster, said } = using({ user: 'ann' });
  expect(cluster.model.literalSecrets).toEqual([]);
  expect(said).toEqual([expect.stringContaining('has no password')]);
});

test('a stock chart refuses a literal', () => {
  const said: string[] = [];
  const chart = Testing.chart();
  const report = new Reporter(({ message }) => said.push(message));
  useSecret(chart, { namespace: 'apps', name: 'login', format, source: { user: 'ann', password: 'hush' }, report });
  expect(said).toEqual([expect.stringContaining('is a literal secret')]);
  expect(Testing.synth(chart).map(({ kind }) => kind)).toEqual(['Namespace']);
});

test.each([
  [false, 0],
  [true, 1],
])("a user's plain Secret, with commitSecrets %s, is in the tree %i times", (commitSecrets, count) => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's', namespace: 'default' },
    stringData: { k: 'hush' },
  };
  const cluster = synthConstruct((scope) => new Unit(scope, 'own', { commitSecrets }).add(secret));
  expect([...cluster.files.values()].filter((text) => String(text).includes('hush'))).toHaveLength(count);
  expect(cluster.model.literalSecrets).toHaveLength(1 - count);
});

test('a credential is hashed once, however many clusters and UIs have it', () => {
  const hashSync = jest.spyOn(require('bcryptjs'), 'hashSync');
  const services = {
    ingress: { baseDomain: 'example.com', ingressClass: 'nginx', controllers: { nginx: 'nginx' } },
    auth: { type: 'basicAuth', credentials: { username: 'ann', password: 'hashed-once' } },
  } as const;
  synthApp((app) => {
    for (const name of ['a', 'b', 'c'])
      new ClusterChart(app, name, { services, modules: { monitoring: { type: 'prometheus' } } });
  });
  expect(hashSync).toHaveBeenCalledTimes(1);
});
