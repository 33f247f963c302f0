import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { HelmPlugin } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';
import { requiredSecrets } from '../support/edge';
import { folderWith } from '../support/folders';
import { refusal } from '../support/output';

const repositories = [{ name: 'acme', url: 'https://charts.example.com' }];
const release = (fields: any = {}) => ({ name: 'shop', namespace: 'web', chart: 'acme/shop', ...fields });
const install = (fields: any = {}, props: any = {}, others: any[] = []): any =>
  synthCluster({ ...props, plugins: { helm: { repositories, releases: [release(fields), ...others] } } });
const chartOf = (cluster: any) => cluster.find('HelmRelease', 'shop').spec.chart.spec;

test.each([
  [{ version: '>=1.2, <2' }, { url: 'https://charts.example.com' }, '>=1.2, <2'],
  [{ chart: 'oci://r.example.com:5000/a/shop:1.2.3' }, { url: 'oci://r.example.com:5000/a', type: 'oci' }, '1.2.3'],
])('%j names its source', (fields, source, version) => {
  const cluster = install(fields);
  expect(cluster.find('HelmRepository', 'shop').spec).toMatchObject(source);
  expect(chartOf(cluster)).toMatchObject({ chart: 'shop', version });
});

test('a local chart is copied, less what .helmignore lists', () => {
  const names = [
    'Chart.yaml',
    'templates/a.yaml',
    'templates/a.bak',
    'secrets/prod.yaml',
    '.git/config',
    'ci/x',
    'files/ci/x',
  ];
  const files = Object.fromEntries(names.map((name) => [`My_Chart/${name}`, 'x']));
  const cluster = install({
    chart: join(folderWith({ ...files, 'My_Chart/.helmignore': '*.bak\r\nsecrets/\n/ci\n' }), 'My_Chart'),
  });
  expect(chartOf(cluster).chart).toBe('./dist/test/charts/my-chart');
  expect([...cluster.model.localCharts.get('my-chart').keys()]).toEqual([
    'Chart.yaml',
    'files/ci/x',
    'templates/a.yaml',
  ]);
});

test('later values win, set wins over all, and files are read as Helm reads them', () => {
  const folder = folderWith({ a: 'm: {a: 1, b: 1}\nlist: [1, 2]\nflag: yes\ngone: null', empty: '' });
  const values = [join(folder, 'a'), join(folder, 'empty'), { m: { b: 2, c: 2 }, list: [3] }];
  const cluster = install({ values, set: [{ name: 'm.c', value: '3' }] });
  expect(cluster.values('shop')).toEqual({ m: { a: 1, b: 2, c: 3 }, list: [3], flag: true, gone: null });
});

test('logins and values by reference are listed as required', () => {
  const valuesFrom = [
    { kind: 'Secret', name: 'db', valuesKey: 'pw', targetPath: 'db.password' },
    { kind: 'Secret', name: 'x', optional: true },
  ];
  const helm = {
    repositories: [{ ...repositories[0]!, credentials: { name: 'login' } }],
    releases: [release({ valuesFrom })],
  };
  const cluster: any = synthCluster({ plugins: { helm } });
  expect(requiredSecrets(cluster)).toEqual(['web/db: pw', 'web/login: password username']);
  expect(cluster.find('HelmRepository', 'shop').spec.secretRef).toEqual({ name: 'login' });
  expect(cluster.find('HelmRelease', 'shop').spec.valuesFrom).toEqual(valuesFrom);
});

test('a release stays when it leaves the list, unless it is said to hold no data', () => {
  const kept = (cluster: any) => cluster.inventory.units.find(({ name }: any) => name === 'helm-web-shop').kept;
  expect([kept(install()), kept(install({ holdsData: false }))]).toEqual([true, undefined]);
});

test('a provisioner precedes what has claims, and a release waits for what it names', () => {
  const others = [release({ name: 'disks', chart: 'acme/longhorn' }), release({ name: 'db' })];
  const cluster = install({ dependsOn: ['db'] }, { modules: { tracing: { type: 'tempo' } } }, others);
  expect(cluster.unit('minio-tracing').dependsOn).toContain('helm-web-disks');
  expect(cluster.unit('helm-web-shop').dependsOn).toEqual(['helm-web-db', 'helm-web-disks', 'namespaces']);
});

describe('the order of releases', () => {
  const waits = (releases: any[], inOrder?: boolean) => {
    const cluster = synthCluster({ plugins: { helm: { repositories, releases: releases.map(release), inOrder } } });
    return releases.map(({ name }) =>
      cluster
        .unit(`helm-web-${name}`)
        .dependsOn.flatMap((unit) => /^helm-web-(.+)/.exec(unit)?.[1] ?? [])
        .join(' '),
    );
  };
  const [c, b, a] = [{ name: 'c' }, { name: 'b' }, { name: 'a' }];

  test('is that of the list, unless inOrder is off', () => {
    expect(waits([c, b, a])).toEqual(['', 'c', 'b c']);
    expect(waits([c, b, a], false)).toEqual(['', '', '']);
  });

  test('gives way to dependsOn', () => expect(waits([{ ...c, dependsOn: ['b'] }, b])).toEqual(['b', '']));

  test('gives way to storage, and to what that waits for', () => {
    expect(waits([c, b, { ...a, providesStorage: true, dependsOn: ['b'] }])).toEqual(['a', '', 'b']);
  });
});

test('a mirror moves the images that are listed, and warns when none is', () => {
  const common = { registry: 'm.example.com' };
  expect(formatDiagnostics(install({}, { common }).warnings)).toContain("does not reach this chart's images");
  const cluster = install({ version: '1.0.0', images: ['quay.io/a/b:1'] }, { common });
  expect(cluster.warnings).toEqual([]);
  expect(cluster.inventory.images).toEqual([
    { source: 'quay.io/a/b:1', mirrored: 'm.example.com/a/b:1', listed: true },
  ]);
  expect(cluster.find('HelmRelease', 'shop').spec.postRenderers[0].kustomize.images).toEqual([
    { name: 'quay.io/a/b', newName: 'm.example.com/a/b' },
  ]);
});

test('long names give distinct units', () => {
  const [a, b] = ['a', 'b'].map((end) => release({ namespace: 'n'.repeat(60), name: end }));
  expect(install({}, {}, [a, b]).inventory.units).toHaveLength(4);
});

test('it works alone in a stock chart', () => {
  const chart = Testing.chart();
  new HelmPlugin(chart, 'helm', { repositories, releases: [release()] });
  expect(
    Testing.synth(chart)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['HelmRelease', 'HelmRepository', 'Namespace']);
});

test.each([
  [{ chart: 'acne/shop' }, /releases\[0\].chart: .*"acne".*\n.*did you mean "acme"/],
  [{ chart: 'shop' }, /<repository>\/<chart>/],
  [{ chart: 'https://example.com/shop-1.tgz' }, /download the archive/],
  [{ chart: 'oci://r.example.com/shop:1', version: '2' }, /has the tag 1/],
  [{ chart: './no-such-chart' }, /does not exist/],
  [{ version: 'latest' }, /version: must be a version/],
  [{ values: ['./v.yaml.gotmpl'] }, /helmfile template/],
  [{ set: [{ name: 'a[99999999]', value: '1' }] }, /set\[0\].name/],
  [{ dependsOn: ['nothing'] }, /depends on "nothing"/],
])('%j is refused', (fields, message) => {
  expect(refusal(() => install(fields))).toMatch(message);
});

test('a login in a URL is refused without being shown', () => {
  const told = refusal(() =>
    synthCluster({ plugins: { helm: { repositories: [{ name: 'a', url: 'https://me:hunter2@example.com' }] } } }),
  );
  expect(told).toContain('holds a login');
  expect(told).not.toContain('hunter2');
});
