import { join } from 'node:path';
import fc from 'fast-check';
import { ClusterChart, Fleet, Unit } from '../../lib';
import { nearestDependencies } from '../../lib/kernel/order/nearest';
import { installGraph } from '../../lib/review/graph';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';

const map = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'default' } });

test('a graph has each unit, a drum for data, and no arrow that others imply', async () => {
  const out = join(folderWith(), 'dist');
  synthTo(out, (app) => {
    const chart = new ClusterChart(app, 'prod');
    new Unit(chart, 'db', { holdsData: 'the orders' }).add(map('a'));
    new Unit(chart, 'api', { dependsOn: ['db'] }).add(map('b'));
    new Unit(chart, 'end', { dependsOn: ['api', 'db'] }).add(map('c'));
  });
  expect((await flotilla('graph', 'prod', out)).stdout).toBe(
    'flowchart LR\n  u0[("db")]\n  u1["api"]\n  u2["end"]\n  u0 --> u1\n  u1 --> u2\n',
  );
  expect(await flotilla('graph', 'prd', out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('has no cluster "prd"\n  fix: did you mean "prod"?'),
  });
});

test('a hub has a box for each member that it drives', async () => {
  const out = join(folderWith(), 'dist');
  const clusters = [{ name: 'east' }, { name: 'west' }];
  const defaults = { modules: { tracing: { type: 'tempo' } } } as const;
  synthTo(out, (app) => new Fleet(app, 'fleet', { clusters, defaults, driveFromHub: true }));
  const { stdout } = await flotilla('graph', 'hub', out);
  const boxes = [...stdout.matchAll(/subgraph m\d\["(\w+)"\]\n([\s\S]*?)\n {2}end/g)];
  expect(boxes.map(([, name]) => name)).toEqual(['east', 'west']);
  for (const [, name, inside] of boxes) expect(inside).toContain(`"${name}.tempo"`);
});

test('a name stays text', () => {
  expect(installGraph({ units: [{ name: 'a"]\nclick', dependsOn: [] }] })).toBe(
    'flowchart LR\n  u0["a#34;#93;#10;click"]',
  );
});

test('leaving out implied arrows changes no order', () => {
  const closure = (waits: Map<string, readonly string[]>, name: string): string[] =>
    [...new Set(waits.get(name)!.flatMap((other) => [other, ...closure(waits, other)]))].sort();
  const sameOrder = fc.property(fc.array(fc.uniqueArray(fc.nat(8)), { maxLength: 9 }), (lists) => {
    const units = lists.map((list, index) => ({
      name: `${index}`,
      dependsOn: list.filter((i) => i < index).map(String),
    }));
    const all = new Map(units.map(({ name, dependsOn }) => [name, dependsOn]));
    const nearest = nearestDependencies(units);
    for (const [name, waits] of nearest) {
      expect(closure(nearest, name)).toEqual(closure(all, name));
      expect(waits.filter((one) => waits.some((other) => closure(all, other).includes(one)))).toEqual([]);
    }
  });
  fc.assert(sameOrder, { seed: 1, numRuns: 100 });
});
