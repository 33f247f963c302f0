import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { A_AND_B, CHART, configMap, gitRepo, namesOf, synthBundle, synthFolder, treeWith } from '../support/bundles';
import { refusal } from '../support/output';

const PRIVATE = 'not-for-the-tree';

/** A tree `repo`, with files beside it that no bundle may read. */
function treeBeside(files: Record<string, string | object>, links: Record<string, string> = {}): string {
  const outside = treeWith({
    'repo/shop/fleet.yaml': '',
    ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`repo/${path}`, content])),
    'repo-private/a.yaml': configMap('a', { a: PRIVATE }),
    'repo-private/fleet.yaml': `${PRIVATE}: 1`,
    'repo-private/kustomization.yaml': { resources: ['a.yaml'] },
    'repo-private/Chart.yaml': `name: ${PRIVATE}`,
    'repo-private/chart.tgz': PRIVATE,
    'repo-private/rules': `${PRIVATE}/`,
  });
  for (const [path, target] of Object.entries(links))
    symlinkSync(join(outside, 'repo-private', target), join(outside, 'repo', path));
  return join(outside, 'repo');
}

async function expectRefused(folder: string, message: RegExp, objects = A_AND_B) {
  const outcome = await synthFolder(folder, objects).then(() => 'accepted', String);
  expect(outcome).toMatch(message);
  expect(outcome).not.toContain(PRIVATE);
}

const UP = '../../repo-private';
const helm = (fields: object) => ({ 'shop/fleet.yaml': { helm: fields } });
const OUTSIDE = /leads outside|is a link out of the bundle/;

test.each<[string, Record<string, any>, Record<string, string>?]>([
  ['a values file', helm({ ...CHART, valuesFiles: [`${UP}/a.yaml`] })],
  ['a values file that does not exist', helm({ ...CHART, valuesFiles: [`${UP}/none.yaml`] })],
  ['a linked values file', helm({ ...CHART, valuesFiles: ['../v.yaml'] }), { 'v.yaml': 'a.yaml' }],
  ['a values file below a linked folder', helm({ ...CHART, valuesFiles: ['../link/a.yaml'] }), { link: '.' }],
  ['a hidden linked values file', helm({ ...CHART, valuesFiles: ['.v.yaml'] }), { 'shop/.v.yaml': 'a.yaml' }],
  [
    "a customization's values file",
    { 'shop/fleet.yaml': { helm: CHART, targets: [{ clusterName: 'a', helm: { valuesFiles: [`${UP}/a.yaml`] } }] } },
  ],
  ['a chart', helm({ chart: UP })],
  ['a chart archive', helm({ chart: `${UP}/chart.tgz` })],
  ['a linked chart', helm({ chart: '../link' }), { link: '.' }],
  [
    'a link in a chart beside the bundle',
    { ...helm({ chart: '../chart' }), 'chart/Chart.yaml': 'name: a' },
    { 'chart/values.yaml': 'a.yaml' },
  ],
  ['a linked .helmignore', { 'shop/Chart.yaml': 'name: a' }, { 'shop/.helmignore': 'rules' }],
  ['a linked manifest', {}, { 'shop/a.yaml': 'a.yaml' }],
  ['a linked folder', {}, { 'shop/more': '.' }],
  ['a linked .fleetignore', {}, { 'shop/.fleetignore': 'rules' }],
  ['a linked fleet.yaml', { 'other/README.md': '' }, { 'other/fleet.yaml': 'fleet.yaml' }],
])('%s outside the tree is refused', (_, files, links = {}) => expectRefused(treeBeside(files, links), OUTSIDE));

test('an absolute path outside the tree is refused', async () => {
  const outside = treeWith({ 'a.yaml': { a: PRIVATE }, 'Chart.yaml': `name: ${PRIVATE}` });
  await expectRefused(treeBeside(helm({ ...CHART, valuesFiles: [join(outside, 'a.yaml')] })), OUTSIDE);
  await expectRefused(treeBeside(helm({ chart: outside })), OUTSIDE);
  await expectRefused(
    treeBeside({ 'shop/kustomization.yaml': { resources: [outside] } }),
    /no file or base in the bundle/,
  );
});

test.each([
  { paths: ['../repo-private'] },
  { paths: ['../*'] },
  { paths: ['link'] },
  { bundles: [{ base: '../repo-private' }] },
  { bundles: [{ base: 'shop', options: `${UP}/fleet.yaml` }] },
])('a GitRepo with %j is refused', (spec) =>
  expectRefused(treeBeside({}, { link: '.' }), OUTSIDE, [...A_AND_B, gitRepo(spec)]),
);

test.each([
  { resources: [UP] },
  { Resources: [`${UP}/a.yaml`] },
  { bases: [UP] },
  { components: [UP] },
  { transformers: [`${UP}/a.yaml`] },
  { patches: [{ path: `${UP}/a.yaml` }] },
  { patches: [{ Path: `${UP}/a.yaml` }] },
  { patchesStrategicMerge: [`${UP}/a.yaml`] },
  { openapi: { path: `${UP}/a.yaml` } },
  { configMapGenerator: [{ name: 'a', files: [`key=${UP}/a.yaml`] }] },
  { configMapGenerator: [{ name: 'a', Files: [`${UP}/a.yaml`] }] },
  { secretGenerator: [{ name: 'a', envs: [`${UP}/a.yaml`] }] },
  { resources: [`x: y/../${UP}`] },
  { generators: [`x: y/../${UP}`] },
])('a kustomization with %j is refused, also as a base', async (fields) => {
  const message = /kustomization.yaml:\d+: \w+: names .*, which is no file or base in the bundle/;
  await expectRefused(treeBeside({ 'shop/kustomization.yaml': fields }), message);
  await expectRefused(
    treeBeside({ 'shop/kustomization.yaml': { resources: ['base'] }, 'shop/base/kustomization.yaml': fields }),
    message,
  );
});

test('a kustomization that names an address is refused', () =>
  expectRefused(
    treeBeside({ 'shop/kustomization.yaml': { resources: ['http://127.0.0.1:1/a.yaml'] } }),
    /has to be downloaded/,
  ));

test('a kustomize folder, an overlay and a linked folder outside the tree are not found', async () => {
  const files = { 'shop/fleet.yaml': { kustomize: { dir: UP }, yaml: { overlays: [`../${UP}`] } } };
  const { files: tree, warnings } = await synthFolder(treeBeside(files, { link: '.' }));
  expect(JSON.stringify([tree, warnings])).not.toContain(PRIVATE);
  expect(warnings).toMatch(/kustomize.dir: has no effect[\s\S]*that overlay has no effect/);
});

test('inside the tree, ".." and links work, and a loop is refused', async () => {
  const folder = treeWith({
    ...helm({ chart: '../chart', valuesFiles: ['../.v.yaml'] }),
    '.v.yaml': 'a: 1',
    'chart/Chart.yaml': 'name: a',
    'raw/fleet.yaml': '',
    'raw/a.txt': configMap('a'),
  });
  symlinkSync('a.txt', join(folder, 'raw/a.yaml'));
  const { a } = (await synthFolder(folder)).clusters;
  expect([a.values('shop'), namesOf(a)]).toEqual([{ a: 1 }, ['a']]);
  symlinkSync('.', join(folder, 'raw/loop'));
  await expectRefused(folder, /loop: is a link to a folder above it/);
});

test('in TypeScript, root names the tree', () => {
  const root = treeWith({ 'v.yaml': 'a: 1', 'shop/README.md': '' });
  const bundle = { path: join(root, 'shop'), helm: { ...CHART, valuesFiles: ['../v.yaml'] } };
  expect(refusal(() => synthBundle(bundle))).toMatch(OUTSIDE);
  expect(synthBundle({ ...bundle, root }).values('shop')).toEqual({ a: 1 });
});
