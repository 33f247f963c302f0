// What diff says about the objects themselves. test/conformance/diff-render.test.ts has the same inside charts.
import { join } from 'node:path';
import { ClusterChart, Unit } from '../../lib';
import { deepMerge } from '../../lib/base/json';
import { crdOf, OBJECTS } from '../support/commits';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';
import { ALLOWED_UPDATES, REFUSED_UPDATES } from '../support/updates';

describe.each(['flux', 'rancher-fleet'] as const)('under %s', (delivery) => {
  function tree(units: Record<string, any[]>, props = {}): string {
    const out = join(folderWith(), 'dist');
    const build = (app: any) => {
      const chart = new ClusterChart(app, 'a', { apis: ['db.example.com'], ...props });
      for (const [name, objects] of Object.entries(units))
        new Unit(chart, name, { commitSecrets: true }).add(...objects);
    };
    expect(synthTo(out, build, { delivery }).stderr).not.toMatch(/^error/m);
    return out;
  }
  const diff = (before: any[], after: any[]) => flotilla('diff', tree({ app: before }), tree({ app: after }));
  const [settings, claim] = [OBJECTS.settings('settings'), OBJECTS.claim('data')];

  test.each([
    ['a PVC', claim, 'kubectl -n web delete persistentvolumeclaim data'],
    ['an unknown custom resource', OBJECTS.database('orders'), 'kubectl -n web delete database.db.example.com orders'],
  ])('%s that leaves is left running, with the command that removes it', async (_, object, command) => {
    expect(await diff([settings, object], [settings])).toMatchObject({
      status: 3,
      stdout: expect.stringContaining(`is left running; to remove it: ${command}\n`),
    });
  });

  test('a binding beside a PVC is deleted', async () => {
    expect(await diff([claim, OBJECTS.binding('admin')], [claim])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('RoleBinding web/admin is deleted\n'),
    });
  });

  test("a StatefulSet's PVCs stay, whether it leaves its unit or the unit goes", async () => {
    const server = OBJECTS.server('db');
    const alone = await diff([settings, server], [settings]);
    expect(alone).toMatchObject({ status: 3, stdout: expect.stringMatching(/PVCs stay.*delete pvc -l .?app=db/s) });
    const whole = await flotilla('diff', tree({ app: [server], other: [settings] }), tree({ other: [settings] }));
    expect(whole).toMatchObject({ status: 3, stdout: expect.stringContaining('StatefulSet web/db is left running') });
  });

  test("a dropped module's namespace is left", async () => {
    const { stdout } = await flotilla(
      'diff',
      tree({}, { modules: { tracing: { type: 'tempo' } } }),
      tree({ app: [settings] }),
    );
    expect(stdout).toContain('Namespace tracing is left running');
  });

  test('an unsafe move stops the gate, and the two commits that it gives pass', async () => {
    const [other, pinned] = [OBJECTS.settings('other'), OBJECTS.pinned('settings')];
    const start = tree({ y: [settings, other], z: [claim] });
    const stopped = await flotilla('diff', start, tree({ y: [other], z: [claim, settings] }));
    expect(stopped).toMatchObject({ status: 3, stdout: expect.stringMatching(/two commits.*every cluster is Ready/s) });
    const first = tree({ y: [pinned, other], z: [claim] });
    expect((await flotilla('diff', start, first)).status).toBe(0);
    expect(await flotilla('diff', first, tree({ y: [other], z: [claim, pinned] }))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('ConfigMap web/settings moves to unit z\n'),
    });
  });

  if (delivery !== 'flux') return;

  test.each(REFUSED_UPDATES)('the gate stops at %s', async (_, before, after) => {
    expect(await diff([before], [after])).toMatchObject({ status: 3, stdout: expect.stringMatching(/refuses/) });
  });

  test.each(ALLOWED_UPDATES)('the gate passes %s', async (_, before, after) => {
    expect((await diff([before], [after])).status).toBe(0);
  });

  test('a new pod template restarts a workload, and new replicas do not', async () => {
    const server = OBJECTS.server('db');
    const label = { spec: { template: { metadata: { labels: { build: '2' } } } } };
    expect((await diff([server], [deepMerge(server, label)])).stdout).toContain('StatefulSet web/db restarts\n');
    expect((await diff([server], [deepMerge(server, { spec: { replicas: 2 } })])).stdout).not.toContain('restarts');
  });

  test("a CRD's schema is one line", async () => {
    const crd = crdOf('example.com');
    const properties = Object.fromEntries(['a', 'b', 'retention'].map((key) => [key, { type: 'string' }]));
    const [version] = crd.spec.versions;
    const versions = [{ ...version, schema: { openAPIV3Schema: { type: 'object', properties } } }];
    const next = deepMerge(crd, { spec: { versions: [...versions, { ...version, name: 'v2', storage: false }] } });
    expect((await diff([crd], [next])).stdout.split('\n').slice(0, 3)).toEqual([
      'a: CustomResourceDefinition things.example.com version v1 (3 fields) changed',
      'a: CustomResourceDefinition things.example.com version v2 added',
      '',
    ]);
  });
});
