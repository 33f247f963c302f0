import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse, stringify } from 'yaml';
import { sealedLookalike } from '../secrets/project';
import { filesIn, folderWith } from '../support/folders';
import { furyctl } from '../support/furyctl';
import { inFolder, repositoryWith } from '../support/git';
import { flotilla } from '../support/output';

const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: notes\n  namespace: default\n';
const SEALED_FILE = 'prod/units/secrets/secret_default_token.sops.yaml';
const plugins = {
  helm: { releases: [{ name: 'app', namespace: 'default', chart: './chart', values: ['./values.yaml'] }] },
  kustomize: [{ name: 'notes', folder: './notes' }],
};
const PROJECT = {
  'p/furyctl.yaml': stringify(furyctl({}, { spec: { plugins } })),
  'p/values.yaml': 'replicas: 2\n',
  'p/chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'p/notes/kustomization.yaml': 'resources: [notes.yaml]\n',
  'p/notes/notes.yaml': CONFIG_MAP,
  'p/sealed/prod/token.yaml': sealedLookalike('default/token', 'token'),
};

/** Runs synth in one folder of `root`, with paths that are given from `root`. */
function synthFrom(root: string, cwd: string, inputs: string[], out: string, ...flags: string[]) {
  const from = (path: string) => relative(join(root, cwd), join(root, path)) || '.';
  return inFolder(join(root, cwd), () => flotilla('synth', ...inputs.map(from), '--out', from(out), ...flags));
}

describe.each([
  ['a repository', () => repositoryWith(PROJECT).root],
  ['a plain folder', () => folderWith(PROJECT)],
])('in %s', (_, project) => {
  test.each(['p/dist', 'p/out/clusters', 'elsewhere'])('%s is the same from any working directory', async (out) => {
    const root = project();
    const trees = [];
    for (const cwd of ['p', '.', 'p/notes']) {
      rmSync(join(root, out), { recursive: true, force: true });
      expect(await synthFrom(root, cwd, ['p/furyctl.yaml'], out)).toMatchObject({ status: 0 });
      trees.push(filesIn(join(root, out)));
    }
    expect(Object.keys(trees[0]!)).toContain(SEALED_FILE);
    expect(trees).toEqual([trees[0], trees[0], trees[0]]);
  });

  test('the secrets commands find the same sealed folder', async () => {
    const root = project();
    await synthFrom(root, '.', ['p/furyctl.yaml'], 'p/dist');
    const list = (cwd: string, dist: string) => inFolder(join(root, cwd), () => flotilla('secrets', 'list', dist));
    expect((await list('.', 'p/dist')).stdout).toContain('default/token');
    expect((await list('p', 'dist')).stdout).toContain('default/token');
  });
});

test('sealed Secrets do not leave the tree because their folder is not found', async () => {
  const root = folderWith(PROJECT);
  const synth = (...flags: string[]) => synthFrom(root, '.', ['p/furyctl.yaml'], 'p/dist', ...flags);
  await synth();
  expect(await synth('--sealed', 'typo')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('typo does not exist'),
  });
  expect(existsSync(join(root, 'p/dist', SEALED_FILE))).toBe(true);
  mkdirSync(join(root, 'empty'));
  expect(await synth('--sealed', 'empty')).toMatchObject({ status: 0 });
  expect(existsSync(join(root, 'p/dist', SEALED_FILE))).toBe(false);
});

test("a project does not take the sealed Secrets of the repository's root", async () => {
  const { root } = repositoryWith({ ...PROJECT, 'team/cdk8s.yaml': '', 'team/in/furyctl.yaml': stringify(furyctl()) });
  cpSync(join(root, 'p/sealed'), join(root, 'sealed'), { recursive: true });
  await synthFrom(root, '.', ['team/in/furyctl.yaml'], 'team/dist');
  expect(Object.keys(filesIn(join(root, 'team/dist')))).not.toContain(SEALED_FILE);
  await synthFrom(root, '.', ['team/in/furyctl.yaml'], 'clusters/dist');
  expect(Object.keys(filesIn(join(root, 'clusters/dist')))).toContain(SEALED_FILE);
});

test.each(['clusters', 'p/out/live'])("every path of Flux's leads into %s", async (out) => {
  const { root } = repositoryWith(PROJECT);
  await synthFrom(root, 'p', ['p/furyctl.yaml'], out);
  const text = Object.values(filesIn(join(root, out))).join('\n');
  const paths = [...text.matchAll(/^ +(?:path|chart): "(\.\/.*)"$/gm)].map(([, path]) => path!);
  expect(paths).toEqual(expect.arrayContaining([`./${out}/prod/flux`, expect.stringContaining('/prod/charts/')]));
  expect(paths.filter((path) => !existsSync(join(root, path)))).toEqual([]);
});

test("a GitRepo's path leads to the bundles", async () => {
  const { root } = repositoryWith({ 'furyctl.yaml': stringify(furyctl()) });
  await synthFrom(
    root,
    '.',
    ['furyctl.yaml'],
    'live',
    '--delivery=rancher-fleet',
    '--git-url=https://git.example.com/a',
  );
  expect(parse(readFileSync(join(root, 'live/objects/gitrepos.yaml'), 'utf8')).spec.paths).toEqual(['live/bundles']);
});

test.each([
  ['flux', 'dist/dev'],
  ['rancher-fleet', 'dist/clusters/dev'],
])('for %s, a cluster whose input is left out is named, and kept under --strict', async (delivery, folder) => {
  const dev = furyctl({}, { metadata: { name: 'dev' } });
  const root = folderWith({ 'prod.yaml': stringify(furyctl()), 'dev.yaml': stringify(dev) });
  const synth = (inputs: string[], ...flags: string[]) =>
    synthFrom(root, '.', inputs, 'dist', `--delivery=${delivery}`, '--git-url=https://git.example.com/a', ...flags);
  expect((await synth(['prod.yaml', 'dev.yaml'])).stderr).not.toContain('no longer');
  expect(await synth(['prod.yaml'], '--strict')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('error: cluster dev: is no longer in the input'),
  });
  expect(existsSync(join(root, folder))).toBe(true);
  expect(await synth(['prod.yaml'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('warning: cluster dev: is no longer in the input, and so is removed from dist'),
  });
  expect(existsSync(join(root, folder))).toBe(false);
});
