import { join } from 'node:path';
import { ApiObject, Testing } from 'cdk8s';
import { Bundle } from '../../lib';
import { toYamlDocuments } from '../../lib/base/yaml/writer';
import {
  A_AND_B,
  CHART,
  configMap,
  namesOf,
  releaseOf,
  savedObjects,
  synthBundle,
  treeWith,
  warningsOf,
} from '../support/bundles';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, refusal } from '../support/output';

const CHART_YAML = 'apiVersion: v2\nname: shop\nversion: 1.0.0\n';
const chartFiles = ({ files }: any) =>
  [...files.keys()].flatMap((path) => path.match(/^test\/charts\/[^/]+\/(.*)/)?.[1] ?? []).sort();

describe('raw manifests', () => {
  test('are the YAML and JSON files at any depth, but not those of another bundle or chart', () => {
    const cluster = synthBundle(
      {},
      {
        'a.yml': `---\n# nothing\n---\n${toYamlDocuments([configMap('a')])}`,
        'deep/b.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [configMap('b'), configMap('c')] }),
        'd.txt': configMap('d'),
        'overlays/x/e.yaml': configMap('e'),
        'other/fleet.yaml': '',
        'other/f.yaml': configMap('f'),
        'chart/Chart.yaml': CHART_YAML,
        'chart/g.yaml': configMap('g'),
      },
    );
    expect([namesOf(cluster), warningsOf(cluster)]).toEqual([['a', 'b', 'c'], '']);
  });

  test('warn of what Fleet skips in silence', () => {
    const cluster = synthBundle(
      {},
      {
        'a.yaml': toYamlDocuments([configMap('a'), { apiVersion: 'v1' }]),
        'b.yaml': toYamlDocuments([configMap('b'), { ...configMap('c'), apiVersion: undefined }]),
      },
    );
    expect(namesOf(cluster)).toEqual(['b']);
    expect(warningsOf(cluster)).toMatch(
      /a.yaml: has a document with no kind[\s\S]*b.yaml: has a ConfigMap with no apiVersion/,
    );
  });

  test.each(['- a', 'a: [', 'apiVersion: v1\nkind: Pod'])('%j is refused', (text) => {
    expect(refusal(() => synthBundle({}, { 'a.yaml': text }))).toMatch(/^error: .*a\.yaml/);
  });

  test('are never templated, but those under templates/ become a chart', () => {
    const data = { a: '{{ .Values.x }}', b: '${ .ClusterName }' };
    const files = { 'a.yaml': configMap('a', data), 'templates/b.yaml': configMap('b', data) };
    const cluster = synthBundle({ helm: { values: { x: 1 } } }, files);
    expect(cluster.all('ConfigMap')).toMatchObject([{ metadata: { name: 'a' }, data }]);
    expect([chartFiles(cluster), cluster.values('shop')]).toEqual([
      ['Chart.yaml', 'templates/b.yaml', 'values.yaml'],
      { x: 1 },
    ]);
  });

  test("a Secret's data goes to the secrets folder alone", async () => {
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'login' },
      stringData: { password: 'hunter2' },
    };
    const folder = treeWith({
      'raw/fleet.yaml': '',
      'raw/secret.yaml': secret,
      'chart/fleet.yaml': '',
      'chart/Chart.yaml': CHART_YAML,
      'chart/secret.yaml': secret,
    });
    const out = folderWith();
    const { status, stderr } = await flotilla('synth', folder, savedObjects(A_AND_B), '--out', join(out, 'dist'));
    const holders = Object.entries(filesIn(out)).filter(([, text]) => /hunter2|aHVudGVyMg/.test(text));
    expect([status, holders.map(([path]) => path.split('/').slice(0, 2).join('/'))]).toEqual([
      0,
      ['dist.secrets/a', 'dist.secrets/b'],
    ]);
    expect(stderr).not.toContain('hunter2');
  });
});

describe('overlays', () => {
  const containers = [
    { name: 'a', image: 'a' },
    { name: 'b', image: 'b' },
  ];
  const pod = (apiVersion: string) => ({ apiVersion, kind: 'Pod', metadata: { name: 'p' }, spec: { containers } });
  const overlaid = (files: object, overlays = ['x']) => synthBundle({ yaml: { overlays } }, files as any);

  test('replace, add and remove files, and a later one patches what an earlier one added', () => {
    const cluster = overlaid(
      {
        'a.yaml': configMap('a'),
        'b.yaml': configMap('b'),
        'overlays/x/a.yaml': configMap('a2'),
        'overlays/x/b.yaml': '',
        'overlays/x/deep/c.yaml': configMap('c', { k: '1' }),
        'overlays/w/deep/c_patch.yaml': { data: { k: '2' } },
      },
      ['x', 'w'],
    );
    expect(cluster.all('ConfigMap').map(({ metadata, data }) => [metadata.name, data])).toEqual([
      ['a2', {}],
      ['c', { k: '2' }],
    ]);
  });

  test.each([
    ['a built-in kind by key', 'v1', { spec: { containers: [{ name: 'b', image: 'new' }] } }, ['a', 'new']],
    ['a built-in kind, with a deletion', 'v1', { spec: { containers: [{ name: 'a', $patch: 'delete' }] } }, ['b']],
    [
      'a custom kind by replacing lists',
      'example.com/v1',
      { spec: { containers: [{ name: 'b', image: 'new' }] } },
      ['new'],
    ],
    [
      'by a list of operations',
      'v1',
      [{ op: 'replace', path: '/spec/containers/0/image', value: 'new' }],
      ['new', 'b'],
    ],
  ])('patch %s', (_, apiVersion, patch, images) => {
    const { spec }: any = overlaid({ 'p.yaml': pod(apiVersion), 'overlays/x/p_patch.yaml': patch }).find('Pod', 'p');
    expect(spec.containers.map(({ image }: any) => image)).toEqual(images);
  });

  test('keep the other documents of a patched file, with a warning', () => {
    const cluster = overlaid({
      'a.yaml': toYamlDocuments([configMap('a'), configMap('b')]),
      'overlays/x/a_patch.yaml': { data: { k: '1' } },
    });
    expect(cluster.all('ConfigMap').map(({ data }) => data)).toEqual([{ k: '1' }, {}]);
    expect(warningsOf(cluster)).toContain('where Rancher Fleet drops them');
  });

  test('a patch with no file is refused, and an overlay with no folder warns', () => {
    const files = { 'a.yml': configMap('a'), 'overlays/prod/a_patch.yaml': {} };
    expect(refusal(() => overlaid(files, ['prod']))).toMatch(
      /a_patch.yaml: patches a.yaml, which does not exist\n.*"a.yml"/,
    );
    expect(warningsOf(overlaid(files, ['prdo']))).toMatch(/no file in overlays\/prdo\/.*\n.*"prod"/);
  });

  test('a patch that removes the name, or that is given to a template, is refused', () => {
    expect(
      refusal(() =>
        overlaid({ 'a.yaml': configMap('a'), 'overlays/x/a_patch.yaml': [{ op: 'remove', path: '/metadata' }] }),
      ),
    ).toContain('no metadata.name');
    const files = { 'templates/a.yaml': 'data: {{ .Values.x }\n', 'overlays/x/templates/a_patch.yaml': { data: {} } };
    expect(refusal(() => overlaid(files))).toMatch(/templates\/a.yaml.*is not valid YAML/);
  });

  test('a Helm template that is also YAML is patched', () => {
    const { files } = overlaid({
      'templates/a.yaml': configMap('a', { k: '{{ .Values.x }}' }),
      'overlays/x/templates/a_patch.yaml': { data: { l: '1' } },
    });
    const [, text] = [...files].find(([path]) => path.endsWith('/templates/a.yaml'))!;
    expect(JSON.parse(String(text)).data).toEqual({ k: '{{ .Values.x }}', l: '1' });
  });
});

describe('a chart', () => {
  const sourceOf = (helm: object) => {
    const cluster = synthBundle({ helm });
    const { chart, version, sourceRef } = releaseOf(cluster).chart.spec;
    const { url, type, ref }: any = cluster.find(sourceRef.kind, sourceRef.name).spec;
    return { chart, version, url, type, ref };
  };
  const OCI = { chart: 'shop', version: '1.0.0', url: 'oci://r.example.com/charts', type: 'oci' };

  test.each<[object, object]>([
    [
      { ...CHART, version: '~1.2' },
      { chart: 'shop', version: '~1.2', url: CHART.repo },
    ],
    ...['*-0', '>=1.2-0, !=1.3.0'].map((version): [object, object] => [
      { ...CHART, version },
      { chart: 'shop', version, url: CHART.repo },
    ]),
    [{ chart: 'oci://r.example.com/charts/shop', version: '1.0.0' }, OCI],
    [{ repo: 'oci://r.example.com/charts/shop', version: '1.0.0' }, OCI],
    [{ chart: 'oci://r.example.com/charts/shop:1.0.0' }, OCI],
    [
      { chart: 'git::https://g.example.com/r.git//c/shop?ref=v1.2' },
      { chart: 'c/shop', url: 'https://g.example.com/r.git', ref: { tag: 'v1.2' } },
    ],
    [
      { chart: 'git@g.example.com:o/r?ref=main' },
      { chart: '.', url: 'ssh://git@g.example.com/o/r', ref: { branch: 'main' } },
    ],
    [
      { chart: 'github.com/o/r/shop?ref=refs/heads/x' },
      { chart: 'shop', url: 'https://github.com/o/r.git', ref: { name: 'refs/heads/x' } },
    ],
  ])('%j is found by Flux', (helm, source) => {
    expect(sourceOf(helm)).toEqual(source);
  });

  test.each([
    [{ chart: 'https://example.com/shop-1.tgz' }, /has to be downloaded.*\n.*flotilla lock/],
    [{ chart: 'github.com/o/r/shop' }, /r.git has to be downloaded.*\n.*flotilla lock/],
    [{ ...CHART, version: 'latest' }, /helm.version: must be a version/],
    [{ repo: CHART.repo }, /helm.chart: is required with repo/],
    [{ ...CHART, repo: 'charts.example.com' }, /must start with https/],
    [{ chart: 'oci://r.example.com/shop@sha256:0a' }, /no digest/],
    [{ chart: 'shop' }, /shop does not exist/],
  ])('%j is refused', (helm, message) => {
    expect(refusal(() => synthBundle({ helm }))).toMatch(message);
  });

  test('with a login in its address is refused, and the login is not shown', () => {
    const message = refusal(() => synthBundle({ helm: { ...CHART, repo: 'https://me:hunter2@charts.example.com' } }));
    expect(message).toContain('holds a login');
    expect(message).not.toContain('hunter2');
  });

  test.each([
    ['', undefined],
    ['', '.'],
    ['chart/', './chart/'],
  ])('in the folder "%s" is copied, with chart %j', (prefix, chart) => {
    const own = { 'Chart.yaml': CHART_YAML, 'templates/a.yaml': '{{ 1 }}', 'notes.md': '', '.helmignore': '*.md' };
    const files = Object.fromEntries(Object.entries(own).map(([path, text]) => [prefix + path, text]));
    const cluster = synthBundle({ helm: { chart } }, { ...files, 'fleet.yaml': '' });
    expect(chartFiles(cluster)).toEqual(['Chart.yaml', 'templates/a.yaml', 'values.yaml']);
    expect(releaseOf(cluster).chart.spec).toMatchObject({
      chart: './dist/test/charts/bundle-shop',
      sourceRef: { name: 'flux-system' },
    });
  });

  test('warns of manifests, overlays and a kustomize folder that have no effect', () => {
    const cluster = synthBundle(
      { helm: CHART, yaml: { overlays: ['x'] }, kustomize: { dir: 'k' } },
      { 'a.yaml': configMap('a') },
    );
    expect(namesOf(cluster)).toEqual([]);
    for (const part of ['a.yaml: is left out', 'yaml.overlays: has no effect', 'kustomize.dir: has no effect']) {
      expect(warningsOf(cluster)).toContain(part);
    }
  });

  test('with a kustomization that Flux cannot apply to it is refused', () => {
    expect(refusal(() => synthBundle({ helm: CHART }, { 'kustomization.yaml': 'namePrefix: x-' }))).toMatch(
      /kustomization.yaml:1: namePrefix: cannot be applied to a chart's objects.*\n.*fullnameOverride/,
    );
  });
});

describe('in TypeScript', () => {
  test('a bundle holds any constructs, which see the cluster', () => {
    const cluster = synthBundle(
      {
        defaultNamespace: 'web',
        constructs: (scope, { labels }) =>
          void new ApiObject(scope, 'info', { apiVersion: 'v1', kind: 'ConfigMap', data: labels }),
      },
      { 'a.yaml': configMap('a') },
      { labels: { env: 'prod' } },
    );
    expect(namesOf(cluster)).toEqual(['a', 'shop-info']);
    expect(cluster.find('ConfigMap', 'shop-info', 'web').data).toEqual({ env: 'prod' });
  });

  test('a Bundle works alone in a stock chart, for the cluster that it is told of', () => {
    const chart = Testing.chart();
    new Bundle(chart, 'shop', {
      helm: { ...CHART, values: { e: '${ .ClusterLabels.env }' } },
      cluster: { labels: { env: 'dev' } },
    });
    expect(Testing.synth(chart).find(({ kind }) => kind === 'HelmRelease').spec.values).toEqual({ e: 'dev' });
  });

  test('a stock chart takes no Secret with data', () => {
    const chart = Testing.chart();
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, data: { a: 'YQ==' } };
    expect(() => {
      new Bundle(chart, 'shop', { path: treeWith({ 'a.yaml': secret }) });
      Testing.synth(chart);
    }).toThrow('holds data');
  });
});
