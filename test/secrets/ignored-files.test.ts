import { join } from 'node:path';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';
import { configMap, namesOf, synthBundle, treeWith } from '../support/bundles';
import { repositoryWith } from '../support/git';

const CHART = {
  'Chart.yaml':
    'apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: db, version: 1.0.0}, {name: common}]\n',
  'templates/a.yaml': '',
  'charts/db-1.0.0.tgz': '',
  'charts/common/Chart.yaml': '',
};
const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

describe.each([
  [
    'a Helm plugin',
    (chart: string) => ({ plugins: { helm: { releases: [{ name: 'shop', namespace: 'shop', chart }] } } }),
  ],
  ['a bundle', (path: string) => ({ bundles: { shop: { path } } })],
])("%s's chart", (_, props) => {
  const copied = (folder: string) => {
    const cluster = synthCluster(props(folder));
    const [files] = [...cluster.model.localCharts.values()];
    return { files: [...files.keys()].sort(), said: formatDiagnostics(cluster.diagnostics) };
  };
  const WHOLE = Object.keys(CHART).sort();

  test.each(['.gitignore', 'a/.gitignore', 'a/shop/.gitignore', '.git/info/exclude', 'a/shop/.helmignore'])(
    'leaves out and names what %s lists, but for its dependencies',
    (file) => {
      const stray = { 'local.env': 'A=1', 'files/local.env': 'A=1', 'charts/stray-1.0.0.tgz': '' };
      const root = treeWith({ '.git/HEAD': '', ...under('a/shop', { ...CHART, ...stray }), [file]: '*.env\n*.tgz\n' });
      expect(copied(join(root, 'a/shop'))).toEqual({
        files: WHOLE,
        said: expect.stringMatching(/without charts\/stray-1.0.0.tgz, files\/local.env, local.env, which/),
      });
    },
  );

  test.each([
    ['charts/', 'shop'],
    ['vendor', 'vendor/shop'],
    ['vendor/**', 'vendor/shop'],
    ['node_modules\n*.yaml', 'node_modules/package/shop'],
  ])('is read whole where git ignores %j', (pattern, folder) => {
    expect(copied(join(treeWith({ '.gitignore': pattern, ...under(folder, CHART) }), folder)).files).toEqual(WHOLE);
  });

  test('has a file that was added to git in spite of a pattern, and no .env', () => {
    const { root, git } = repositoryWith({
      '.gitignore': '*.pem\n.env',
      ...under('shop', { ...CHART, 'ca.pem': '', 'key.pem': '', '.env': '' }),
    });
    git('add', '--force', 'shop/ca.pem');
    expect(copied(join(root, 'shop')).files).toEqual([...WHOLE, 'ca.pem'].sort());
  });
});

test('a bundle leaves out an ignored manifest, and reads an ignored file that it names', () => {
  const files = { '.gitignore': 'local*', 'a.yaml': configMap('a'), 'local.yaml': configMap('local') };
  expect(namesOf(synthBundle({}, files))).toEqual(['a']);
  const helm = {
    repo: 'https://charts.example.com',
    chart: 'shop',
    version: '1.0.0',
    valuesFiles: ['local-values.yaml'],
  };
  const cluster = synthBundle(
    { helm },
    { '.gitignore': 'local*', 'local-values.yaml': 'size: big\npassword: hunter2\n' },
  );
  expect(cluster.all('HelmRelease')[0].spec).toMatchObject({
    values: { size: 'big' },
    valuesFrom: [{ kind: 'Secret' }],
  });
  expect([...cluster.files.values()].join()).not.toContain('hunter2');
});
