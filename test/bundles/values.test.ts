import fc from 'fast-check';
import { parse } from 'yaml';
import { SILENT } from '../../lib/base/diagnostics';
import { mergeOptions, ResolvedOptions } from '../../lib/bundles/merge-options';
import { A_AND_B, CHART, clusterObject, releaseOf, synthBundle, synthFolder, warningsOf } from '../support/bundles';
import { refusal } from '../support/output';

const ALL = { clusterSelector: {} };
const resolved = (root: any, ...others: any[]) =>
  new ResolvedOptions([{ options: root, report: SILENT }, ...others.map((options) => ({ options, report: SILENT }))])
    .options;
const withHelm = (helm: object, files: object = {}, objects = A_AND_B) =>
  synthFolder({ 'shop/fleet.yaml': { helm: { ...CHART, ...helm } }, ...files }, objects);

describe('a customization', () => {
  const secret = (name: string, key?: string) => ({ secretKeyRef: { name, key } });
  const patch = (name: string, pointer: string) => ({ kind: 'Service', name, jsonPointers: [pointer] });

  test.each<[string, object, object, object]>([
    [
      'replaces a text',
      { namespace: 'a', serviceAccount: 'a' },
      { namespace: 'b' },
      { namespace: 'b', serviceAccount: 'a' },
    ],
    [
      'empties nothing',
      { kustomize: { dir: 'a' }, helm: CHART },
      { kustomize: { dir: '' }, helm: { repo: '' } },
      { kustomize: { dir: 'a' }, helm: CHART },
    ],
    [
      'turns a flag on, never off',
      { helm: { force: true } },
      { helm: { force: false, atomic: true } },
      { helm: { force: true, atomic: true } },
    ],
    [
      'replaces a timeout',
      { helm: { timeoutSeconds: 5 } },
      { helm: { timeoutSeconds: 9 } },
      { helm: { timeoutSeconds: 9 } },
    ],
    [
      'keeps a timeout with 0',
      { helm: { timeoutSeconds: 5 } },
      { helm: { timeoutSeconds: 0 } },
      { helm: { timeoutSeconds: 5 } },
    ],
    [
      'clears a timeout with -1',
      { helm: { timeoutSeconds: 5 } },
      { helm: { timeoutSeconds: -1 } },
      { helm: { timeoutSeconds: 0 } },
    ],
    ['keeps a generation with -1', { forceSyncGeneration: 2 }, { forceSyncGeneration: -1 }, { forceSyncGeneration: 2 }],
    [
      'replaces correctDrift whole',
      { correctDrift: { enabled: true } },
      { correctDrift: { force: true } },
      { correctDrift: { force: true } },
    ],
    [
      'appends overlays',
      { yaml: { overlays: ['a'] } },
      { yaml: { overlays: ['b', 'a'] } },
      { yaml: { overlays: ['a', 'b', 'a'] } },
    ],
    [
      'replaces templateValues by key',
      { helm: { templateValues: { a: '1', b: '1' } } },
      { helm: { templateValues: { b: '2' } } },
      { helm: { templateValues: { a: '1', b: '2' } } },
    ],
    [
      'adds namespace labels',
      { namespaceLabels: { a: '1', b: '1' } },
      { namespaceLabels: { b: '2' } },
      { namespaceLabels: { a: '1', b: '2' } },
    ],
    [
      'replaces comparePatches in place, and the first of its own counts',
      { diff: { comparePatches: [patch('a', '/1'), patch('b', '/1')] } },
      { diff: { comparePatches: [patch('c', '/2'), patch('a', '/2'), patch('a', '/3')] } },
      { diff: { comparePatches: [patch('a', '/2'), patch('b', '/1'), patch('c', '/2')] } },
    ],
    [
      'lists a source of values once',
      { helm: { valuesFrom: [secret('a'), secret('b')] } },
      { helm: { valuesFrom: [secret('a'), secret('a', 'k')] } },
      { helm: { valuesFrom: [secret('a'), secret('b'), secret('a', 'k')] } },
    ],
    [
      "ignores the case of a downstream resource's kind",
      { downstreamResources: [{ kind: 'Secret', name: 'a' }] },
      { downstreamResources: [{ kind: 'secret', name: 'a' }] },
      { downstreamResources: [{ kind: 'secret', name: 'a' }] },
    ],
  ])('%s', (_, root, custom, result) => {
    expect(resolved(root, custom)).toEqual(result);
  });

  test("that sets only values takes an earlier one's version back", () => {
    const newer = { helm: { version: '2.0.0' } };
    expect(resolved({ helm: CHART }, newer, { namespace: 'b' }).helm?.version).toBe('2.0.0');
    expect(resolved({ helm: CHART }, newer, { helm: { values: {} } }).helm?.version).toBe('1.0.0');
  });

  test('warns of what Fleet never takes from it', () => {
    const cluster = synthBundle({ helm: CHART, targetCustomizations: [{ ...ALL, helm: { maxHistory: 9 } }] });
    expect(releaseOf(cluster).maxHistory).toBeUndefined();
    expect(warningsOf(cluster)).toContain('targetCustomizations[0].helm.maxHistory: has no effect in a customization');
  });
});

describe('the order of values', () => {
  test('is values, their files, a customization, its files', async () => {
    const { clusters } = await synthFolder({
      'shop/fleet.yaml': {
        helm: { ...CHART, values: { a: 1, m: { x: 1 }, l: [1, 2] }, valuesFiles: ['root.yaml'] },
        targetCustomizations: [
          {
            clusterName: 'a',
            helm: { values: { a: 3, l: [9], m: { x: null }, f: 0 }, valuesFiles: ['1.yaml', '2.yaml'] },
          },
        ],
      },
      'shop/root.yaml': { a: 2, m: { y: 2 } },
      'shop/1.yaml': { f: 1, g: 1 },
      'shop/2.yaml': { g: 2 },
    });
    expect(clusters.a.values('shop')).toEqual({ a: 3, l: [9], m: { x: null, y: 2 }, f: 1, g: 2 });
    expect(clusters.b.values('shop')).toEqual({ a: 2, l: [1, 2], m: { x: 1, y: 2 } });
  });

  test('ends in valuesFrom, so the other values become its first entry', () => {
    const valuesFrom = [{ secretKeyRef: { name: 's', key: 'k' }, configMapKeyRef: { name: 'c' } }];
    const cluster = synthBundle({
      defaultNamespace: 'web',
      helm: { ...CHART, values: { on: 'no', n: null }, valuesFrom },
    });
    expect(releaseOf(cluster).values).toBeUndefined();
    expect(releaseOf(cluster).valuesFrom).toEqual([
      { kind: 'ConfigMap', name: 'shop-bundle-values', valuesKey: 'values.yaml' },
      { kind: 'ConfigMap', name: 'c', valuesKey: 'values.yaml' },
      { kind: 'Secret', name: 's', valuesKey: 'k' },
    ]);
    const { data }: any = cluster.find('ConfigMap', 'shop-bundle-values', 'web');
    expect(parse(data['values.yaml'], { version: '1.1' })).toEqual({ on: 'no', n: null });
    expect(cluster.inventory.secrets).toMatchObject([{ namespace: 'web', name: 's', keys: ['k'] }]);
  });

  test('valuesFrom in another namespace is refused', () => {
    const valuesFrom = [{ secretKeyRef: { name: 's', namespace: 'vault' } }];
    expect(refusal(() => synthBundle({ helm: { ...CHART, valuesFrom } }))).toContain(
      "helm.valuesFrom[0].secretKeyRef.namespace: Flux reads values only in the release's namespace, default",
    );
  });

  test('the files of a bundle that names no chart are not read, with a warning', () => {
    const cluster = synthBundle(
      { helm: { valuesFiles: ['v.yaml'] } },
      { 'Chart.yaml': 'name: shop', 'v.yaml': 'a: 1' },
    );
    expect(cluster.values('shop')).toEqual({});
    expect(warningsOf(cluster)).toContain('helm.valuesFiles: has no effect');
  });

  test.each([
    [undefined, /valuesFiles\[0\]: .*v\.yaml/],
    ['- a', /v\.yaml:1: must hold a map of values/],
    ['a: ENC[x]\nsops: {mac: x}', /is encrypted with SOPS/],
  ])('a values file with %j is refused', async (text, message) => {
    await expect(withHelm({ valuesFiles: ['v.yaml'] }, text ? { 'shop/v.yaml': text } : {})).rejects.toThrow(message);
  });
});

describe('global.fleet.clusterLabels', () => {
  const HOST = 'global.fleet.clusterLabels.host';

  test('is replaced in maps, even with disablePreProcess, and a missing label warns', async () => {
    const values = { a: HOST, l: [{ b: HOST }], c: `x ${HOST}` };
    const { clusters, warnings } = await withHelm({ values, disablePreProcess: true });
    expect(clusters.a.values('shop')).toEqual({ a: 'a.example.com', l: [{ b: 'a.example.com' }], c: `x ${HOST}` });
    expect(clusters.b.values('shop')).toMatchObject({ a: '', l: [{ b: '' }] });
    expect(warnings).toMatch(/cluster b: .*helm.values.a: is empty, since the cluster has no label host/);
  });

  test('is left as an item of a list, with a warning', async () => {
    const values = { hosts: [HOST], nested: [[{ a: HOST }]] };
    const { clusters, warnings } = await withHelm({ values });
    expect(clusters.a.values('shop')).toEqual(values);
    expect(warnings).toMatch(
      /fleet.yaml:\d+: helm.values.hosts\[0\]: is left as it is.*\n.*index .ClusterLabels "host"/,
    );
  });

  test('stays text, also beside a template', async () => {
    const values = { a: 'global.fleet.clusterLabels.n', b: '${ .ClusterName }' };
    const { clusters } = await withHelm({ values }, {}, [clusterObject('a', { n: '3' })]);
    expect(clusters.a.values('shop')).toEqual({ a: '3', b: 'a' });
  });
});

describe('templates', () => {
  test('a shell variable in a values file is an error with the ways out', async () => {
    const files = { 'shop/v.yaml': 'a: 1\nurl: s3://${KEY}@bucket\n' };
    await expect(withHelm({ valuesFiles: ['v.yaml'] }, files)).rejects.toThrow(
      /v\.yaml:2: url: .*"KEY".*\n.*write \$\{"\$\{"\}, or set helm.disablePreProcess/,
    );
    const { clusters } = await withHelm({ valuesFiles: ['v.yaml'], disablePreProcess: true }, files);
    expect(clusters.a.values('shop').url).toBe('s3://${KEY}@bucket');
  });

  test('range builds a list in templateValues, and a text in values', async () => {
    const text = '${- range .ClusterValues.pools }\n- name: ${ . }\n${- end }';
    const objects = [clusterObject('a', {}, { templateValues: { pools: ['p', 'q'] } })];
    const { clusters } = await withHelm(
      { values: { text, pools: { old: 1 } }, templateValues: { pools: text } },
      {},
      objects,
    );
    expect(clusters.a.values('shop')).toEqual({ pools: [{ name: 'p' }, { name: 'q' }], text: '- name: p\n- name: q' });
  });

  test("see the cluster, but not Rancher's and kubectl's own keys", async () => {
    const keys = {
      a: '1',
      'x.cattle.io/a': '2',
      'fleet.cattle.io/a': '3',
      'management.cattle.io/a': '4',
      'kubectl.kubernetes.io/a': '5',
    };
    const { clusters } = await withHelm({ templateValues: { all: '${ toJson . }' } }, {}, [
      clusterObject('a', keys, { templateValues: { n: 1 } }, { annotations: keys, namespace: 'team' }),
    ]);
    expect(clusters.a.values('shop').all).toEqual({
      ClusterName: 'a',
      ClusterNamespace: 'team',
      ClusterLabels: { a: '1', 'fleet.cattle.io/a': '3', 'management.cattle.io/a': '4' },
      ClusterAnnotations: { a: '1' },
      ClusterValues: { n: 1 },
    });
  });

  test('an error names the cluster that it is about', async () => {
    await expect(withHelm({ values: { h: '${ .ClusterLabels.host }' } })).rejects.toThrow(
      /^error: cluster b: \S+fleet.yaml:\d+: helm.values.h: reads .host, which this cluster does not have/,
    );
  });
});

describe('for any options and values', () => {
  const RUNS = { seed: 6, numRuns: 200 };
  const some = { requiredKeys: [] };
  const name = fc.constantFrom('a', 'b', 'c');
  const sources = fc.uniqueArray(name).map((names) => names.map((one) => ({ secretKeyRef: { name: one } })));
  const helm = fc.record(
    {
      version: name,
      force: fc.boolean(),
      timeoutSeconds: fc.nat(2),
      valuesFrom: sources,
      templateValues: fc.dictionary(name, name),
    },
    some,
  );
  const options = fc.record(
    { namespace: name, keepResources: fc.boolean(), namespaceLabels: fc.dictionary(name, name), helm },
    some,
  );

  test('merging is associative and idempotent, and changes no input', () => {
    fc.assert(
      fc.property(options, options, options, (a, b, c) => {
        const before = JSON.stringify([a, b, c]);
        const merged = mergeOptions(a, b);
        const plain = (one: any) => ({
          ...one,
          helm: one.helm && { ...one.helm, timeoutSeconds: one.helm.timeoutSeconds || 0 },
        });
        expect(plain(mergeOptions(merged, c))).toEqual(plain(mergeOptions(a, mergeOptions(b, c))));
        expect(mergeOptions(merged, b)).toEqual(merged);
        expect(Boolean(merged.helm?.force)).toBe(Boolean(a.helm?.force || b.helm?.force));
        expect(JSON.stringify([a, b, c])).toBe(before);
      }),
      RUNS,
    );
  });

  test('the release has what the root gives, under the customizations merged with each other', () => {
    const leaf = fc.constantFrom<unknown>(null, 0, false, '', [1], [2]);
    const values = fc.dictionary(name, fc.oneof(leaf, fc.dictionary(name, leaf)));
    const isMap = (one: any) => one && typeof one === 'object' && !Array.isArray(one);
    const over = (low: any, high: any): any =>
      isMap(low) && isMap(high)
        ? { ...low, ...Object.fromEntries(Object.keys(high).map((key) => [key, over(low[key], high[key])])) }
        : high;
    fc.assert(
      fc.property(values, values, values, (root: any, first: any, second: any) => {
        const cluster = synthBundle({
          helm: { ...CHART, values: root },
          targetCustomizationMode: 'AllMatches',
          targetCustomizations: [first, second].map((own) => ({ ...ALL, helm: { values: own } })),
        });
        expect(cluster.values('shop')).toEqual(over(root, over(first, second)));
      }),
      { ...RUNS, examples: [[{ a: { a: 0 } }, { a: null }, { a: { b: 0 } }]] },
    );
  });
});
