import { join } from 'node:path';
import fc from 'fast-check';
import { Fleet } from '../../lib';
import { SILENT } from '../../lib/base/diagnostics';
import { limitOf, planRollout } from '../../lib/bundles/rollout';
import { synthApp } from '../../lib/testing';
import { A_AND_B, CHART, savedObjects, synthBundle, synthFolder, treeWith, warningsOf } from '../support/bundles';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, refusal } from '../support/output';

const clustersOf = (count: number) =>
  Array.from({ length: count }, (_, at) => {
    const name = `c${String(at + 1).padStart(4, '0')}`;
    return { id: name, name, labels: { low: String(at < 60), high: String(at >= 40), half: String(at < 50) } };
  });
const plan = (count: number, strategy: object) => planRollout('shop', strategy, clustersOf(count).reverse(), SILENT);
const by = (label: string) => ({ clusterSelector: { matchLabels: { [label]: 'true' } } });

test.each([
  [10, 5, 5],
  [10, 15, 10],
  [0, 15, 1],
  [50, undefined, 50],
  [10, 0, 0],
  [10, '15', 15],
  [10, '49%', 4],
  [5, '10%', 1],
  [10, '-10%', 1],
  [10, '150%', 10],
  [10, '0%', 1],
])('of %d clusters, %j is %d', (count, size, limit) => {
  expect(limitOf(count, size)).toBe(limit);
});

test.each(['0', 'half', '%', 1.5])('the size %j is refused', (maxUnavailable) => {
  expect(refusal(() => synthBundle({ helm: CHART, rolloutStrategy: { maxUnavailable } }))).toContain(
    'rolloutStrategy.maxUnavailable: must be a whole number or a share',
  );
});

test.each<[number, object, number[], number[]?]>([
  [199, { autoPartitionSize: '25%' }, [199]],
  [200, {}, [50, 50, 50, 50]],
  [200, { autoPartitionSize: 100 }, [100, 100]],
  [200, { autoPartitionSize: 0 }, [200]],
  [230, {}, [57, 57, 57, 57, 2]],
  [1000, { autoPartitionSize: '49%' }, [490, 490, 20]],
  [1000, { autoPartitionSize: '10%', maxUnavailable: '10%' }, Array(10).fill(100), Array(10).fill(10)],
  [50, { autoPartitionThreshold: 50, autoPartitionSize: '50%' }, [25, 25]],
  [49, { autoPartitionThreshold: 50, autoPartitionSize: '50%' }, [49]],
  [500, { autoPartitionThreshold: 0, autoPartitionSize: '25%' }, [500]],
  [100, { partitions: [by('low'), by('high')] }, [60, 60]],
  [7, { autoPartitionThreshold: 1, autoPartitionSize: '30%' }, [2, 2, 2, 1]],
  [3, { autoPartitionThreshold: 1, autoPartitionSize: '10%' }, [1, 1, 1]],
])('%d clusters with %j make partitions of %j', (count, strategy, sizes, limits = sizes) => {
  const { partitions } = plan(count, strategy);
  expect(partitions.map(({ clusters }) => clusters.length)).toEqual(sizes);
  expect(partitions.map(({ maxUnavailable }) => maxUnavailable)).toEqual(limits);
});

test('partitions are named as Fleet names them, and an empty one is kept', () => {
  const names = (count: number, strategy: object) =>
    plan(count, strategy).partitions.map(({ name, clusters }) => `${name}: ${clusters.length}`);
  expect(names(3, {})).toEqual(['All: 3']);
  expect(names(230, { autoPartitionSize: 200 })).toEqual(['Partition 0 - 200: 200', 'Partition 200 - 230: 30']);
  const partitions = [
    { name: 'none', ...by('no') },
    { name: 'half', ...by('half') },
  ];
  expect(names(100, { partitions, autoPartitionSize: '50%' })).toEqual(['none: 0', 'half: 50', 'Unpartitioned: 50']);
});

test('a cluster in no partition is in a last wave, with a warning', async () => {
  const rolloutStrategy = { partitions: [{ name: 'canary', clusterName: 'b' }] };
  const { documents, warnings } = await synthFolder({ 'shop/fleet.yaml': { helm: CHART, rolloutStrategy } });
  expect(documents('_rollouts/shop.json')[0].waves).toEqual([
    { partition: 'canary', clusters: ['b'] },
    { partition: 'Unpartitioned', clusters: ['a'] },
  ]);
  expect(warnings).toMatch(/rolloutStrategy.partitions: none holds a;.*Rancher Fleet itself would leave/);
});

test('a Fleet plans for the clusters that get the bundle, and a lone cluster warns', () => {
  const shop = {
    helm: CHART,
    rolloutStrategy: { maxUnavailable: 1 },
    targetCustomizations: [{ clusterName: 'b', doNotDeploy: true }],
  };
  const [{ files }] = synthApp((app) => {
    new Fleet(app, 'fleet', { clusters: ['c', 'b', 'a'].map((name) => ({ name })), bundles: { shop } });
  });
  expect(JSON.parse(String(files.get('_rollouts/shop.json'))).waves.map(({ clusters }: any) => clusters)).toEqual([
    ['a'],
    ['c'],
  ]);
  expect(warningsOf(synthBundle(shop))).toContain('a rollout plan needs every cluster of a Fleet');
});

test('synth --cluster ships one wave, writes the whole plan and leaves the other clusters alone', async () => {
  const out = join(folderWith(), 'dist');
  const synth = async (version: string, rolloutStrategy: object, ...flags: string[]) => {
    const folder = treeWith({ 'shop/fleet.yaml': { helm: { ...CHART, version }, rolloutStrategy } });
    expect(await flotilla('synth', folder, savedObjects(A_AND_B), '--out', out, ...flags)).toMatchObject({ status: 0 });
    return filesIn(out);
  };
  const before = await synth('1.0.0', {});
  const after = await synth('2.0.0', { maxUnavailable: 1 }, '--cluster', 'a');
  const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  expect([...new Set(changed.map((path) => path.split('/')[0]))]).toEqual(['_rollouts', 'a']);
  expect(JSON.parse(after['_rollouts/shop.json']).waves).toHaveLength(2);
});

test('for any strategy, the waves hold each cluster once and keep to the limits', () => {
  const size = fc.oneof(
    fc.nat(30),
    fc.nat(120).map((share) => `${share}%`),
  );
  const partition = fc
    .tuple(fc.constantFrom('low', 'high', 'half', 'no'), size)
    .map(([label, maxUnavailable]) => ({ ...by(label), maxUnavailable }));
  const strategy = fc.record(
    {
      maxUnavailable: size,
      autoPartitionSize: size,
      autoPartitionThreshold: fc.nat(50),
      partitions: fc.array(partition, { maxLength: 3 }),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.nat(120), strategy, (count, given) => {
      const { waves, partitions } = plan(count, given);
      expect(waves.flatMap(({ clusters }) => clusters).sort()).toEqual(clustersOf(count).map(({ id }) => id));
      for (const wave of waves) {
        const own = partitions.find(({ name }) => name === wave.partition)?.maxUnavailable ?? -1;
        expect(wave.clusters.length).toBeLessThanOrEqual(
          Math.max(1, Math.min(own, limitOf(count, given.maxUnavailable))),
        );
      }
    }),
    { seed: 6, numRuns: 200 },
  );
});
