import { type ClusterChartProps, Fleet, type FleetApp, IngressModule, Unit } from '../../lib';
import { synthCluster, synthConstruct, synthOne } from '../../lib/testing';

const tracing = (retentionTime: string, password = 'first-password'): ClusterChartProps => ({
  modules: {
    tracing: { type: 'tempo', tempo: { retentionTime }, minio: { rootUser: { username: 'root-user', password } } },
  },
});

function changedLines(before: string, after: string): string[] {
  return after.split('\n').filter((line) => !before.split('\n').includes(line));
}

test('an outline has a line for each object, and a change shows on its object alone', () => {
  const cluster = synthCluster(tracing('7d'));
  expect(cluster.snapshot().match(/^ {2}\S/gm)).toHaveLength(cluster.objects.length);
  expect(changedLines(cluster.snapshot(), synthCluster(tracing('8d')).snapshot())).toEqual([
    expect.stringMatching(/^ {2}HelmRelease tracing\/tempo-distributed \(tempo-distributed [\d.]+\) #\w{6}$/),
  ]);
  expect(cluster.snapshot()).toMatchSnapshot();
});

test("a unit's snapshot shows the value that changed", () => {
  const [before, after] = ['7d', '8d'].map((days) => synthCluster(tracing(days)).snapshot('tempo'));
  expect(changedLines(before!, after!).map((line) => line.trim())).toEqual(['block_retention: "192h"']);
});

test('no snapshot depends on a secret, even one that is committed on purpose', () => {
  const [first, second] = ['first-password', 'other-password'].map((password) => {
    const cluster = synthCluster(tracing('7d', password), (chart) => {
      const metadata = { name: 'token', namespace: 'default' };
      const data = { b: Buffer.from(password).toString('base64') };
      const secret = { apiVersion: 'v1', kind: 'Secret', metadata, data, stringData: { a: password } };
      new Unit(chart, 'mine', { commitSecrets: true }).add(secret);
    });
    expect(cluster.find('Secret', 'token').stringData).toEqual({ a: password });
    return cluster.snapshot() + cluster.snapshot(...cluster.inventory.units.map(({ name }) => name));
  });
  expect(first).toBe(second);
  expect(first).toContain('a: "<secret>"');
});

test('a long text is folded to a line that still changes with it', () => {
  const [first, second] = ['a', 'b'].map((last) =>
    synthConstruct((scope) => {
      const data = { long: `${'line\n'.repeat(50)}${last}`, short: 'one\ntwo\n' };
      const metadata = { name: 'texts', namespace: 'default' };
      new Unit(scope, 'mine').add({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data });
    }).snapshot('mine'),
  );
  expect(first).toMatch(/long: "<251 characters #\w{6}>"\n {2}short: \|\n {4}one\n {4}two$/);
  expect(changedLines(first!, second!)).toHaveLength(1);
});

test('a module alone', () => {
  const cluster = synthConstruct((scope) => {
    new IngressModule(scope, 'ingress', {
      baseDomain: 'ops.example.com',
      haproxy: { type: 'single' },
      certManager: { clusterIssuer: { name: 'letsencrypt', email: 'ops@example.com', type: 'http01' } },
    });
  });
  expect(cluster.unit('cert-manager-config').dependsOn).toContain('cert-manager');
  expect(cluster.snapshot()).toMatchSnapshot();
  expect(cluster.snapshot('cert-manager-config', 'directory-ingress')).toMatchSnapshot();
});

test('one cluster of a Fleet is built without the others', () => {
  const built: string[] = [];
  const addFleet = (app: FleetApp) => {
    new Fleet(app, 'fleet', {
      clusters: [{ name: 'east' }, { name: 'west' }],
      defaults: ({ name }) => {
        built.push(name);
        return {
          modules: {
            policy: { type: 'kyverno', kyverno: { installDefaultPolicies: true, validationFailureAction: 'Audit' } },
          },
        };
      },
    });
  };
  const west = synthOne('west', addFleet);
  expect(built).toEqual(['west']);
  expect(west.snapshot()).toMatchSnapshot();
  expect(() => synthOne('wets', addFleet)).toThrow('did you mean "west"?');
});

test('what is not there is named, with what is', () => {
  const cluster = synthCluster(tracing('7d'));
  expect(() => cluster.values('tempo-distribted')).toThrow(
    'has no HelmRelease tempo-distribted; it has tempo-distributed',
  );
  expect(() => cluster.snapshot('loki')).toThrow(/has no unit loki; it has .*tempo/);
});
