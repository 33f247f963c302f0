import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../../lib/base/yaml/writer';
import {
  bundlesOf,
  clusterObject,
  configMap,
  fleetObject,
  savedObjects,
  synthFolder,
  treeWith,
} from '../support/bundles';
import { inFolder, repositoryWith } from '../support/git';
import { flotilla } from '../support/output';

const bundle = (name: string) => ({
  [`apps/${name}/fleet.yaml`]: '',
  [`apps/${name}/a.yaml`]: toYaml(configMap(name)),
});
const repo = (name: string, spec: object = {}) =>
  fleetObject('GitRepo', name, {
    repo: `https://git.example.com/team/${name}.git`,
    paths: ['apps'],
    targets: [{ clusterName: name }],
    ...spec,
  });
const withClusters = (...repos: any[]) => [...repos.map(({ metadata }) => clusterObject(metadata.name)), ...repos];
const folder = (name: string, files: Record<string, string>) =>
  join(treeWith(Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]))), name);
const cloneOf = (url: string, files: Record<string, string>) => {
  const checkout = repositoryWith(files);
  checkout.git('remote', 'add', 'origin', url);
  return checkout;
};
const received = async (folders: string[], ...repos: any[]) =>
  Object.values((await synthFolder(folders, withClusters(...repos))).clusters).flatMap(bundlesOf);

describe('which checkout a GitRepo means', () => {
  test.each([
    ['a folder of its name', () => folder('infra', bundle('dns'))],
    ['a clone of it', () => cloneOf('git@git.example.com:team/infra', bundle('dns')).root],
  ])("%s serves no other repository's GitRepo", (_, infra) =>
    expect(received([infra()], repo('infra'), repo('shop'))).rejects.toThrow(
      /^error: \S+ spec.repo: needs a checkout of git.example.com\/team\/shop[^\n]*\n[^\n]*$/,
    ),
  );

  test('a clone of another repository serves not even the only GitRepo', () =>
    expect(received([cloneOf('https://git.example.com/team/infra', bundle('dns')).root], repo('shop'))).rejects.toThrow(
      'needs a checkout',
    ));

  test('two repositories of one name are told by their remotes, and a fork by its name', async () => {
    const [a, b] = ['a', 'b'].map(
      (team) => cloneOf(`ssh://git@git.example.com:22/${team}/config.git`, bundle(team)).root,
    );
    const fork = cloneOf('https://git.example.com/me/infra', bundle('dns')).root;
    const repos = ['a', 'b'].map((team) => repo(team, { repo: `https://git.example.com/${team}/config` }));
    expect(await received([fork, b, a], ...repos, repo('infra'))).toEqual(['a-apps-a', 'b-apps-b', 'infra-apps-dns']);
  });

  test('a folder of any name serves the one repository that is left', async () => {
    const folders = [folder('infra', bundle('dns')), folder('work', bundle('cart'))];
    expect(await received(folders, repo('infra'), repo('shop'))).toEqual(['infra-apps-dns', 'shop-apps-cart']);
  });
});

describe('which revision', () => {
  const url = 'https://git.example.com/team/infra.git';
  const [live, next] = [repo('live', { repo: url, branch: 'main' }), repo('next', { repo: url, branch: 'next' })];
  const twoBranches = () => {
    const checkout = cloneOf(url, bundle('old'));
    const other = join(treeWith({}), 'other');
    checkout.git('tag', 'v1');
    checkout.git('worktree', 'add', '-b', 'next', other);
    checkout.git('-C', other, 'mv', 'apps/old', 'apps/new');
    checkout.git('-C', other, 'commit', '--message=rename');
    return [checkout.root, other];
  };

  test('each branch takes its own checkout, and cannot take the other', async () => {
    const [main, other] = twoBranches();
    expect(await received([main, other], live, next)).toEqual(['live-apps-old', 'next-apps-new']);
    await expect(received([main], live, next)).rejects.toThrow(
      /spec.branch: is next, and \S+ is at another revision\n.*git worktree add/,
    );
  });

  test('one branch may be worked on in another, and a pinned revision may not', async () => {
    const [main, other] = twoBranches();
    const pinned = repo('live', { repo: url, revision: 'v1' });
    expect([await received([other], live), await received([main], pinned)]).toEqual([
      ['live-apps-new'],
      ['live-apps-old'],
    ]);
    await expect(received([other], pinned)).rejects.toThrow('spec.revision: is v1');
  });

  test('a folder without git cannot be two branches of the same path', () =>
    expect(received([folder('infra', bundle('dns'))], live, next)).rejects.toThrow('cannot be both'));
});

describe('a bundle at the top of a checkout', () => {
  const FILES = { 'fleet.yaml': '', 'a.yaml': toYaml(configMap('a')) };
  const unitsAfterSynth = (root: string) =>
    inFolder(root, async () => {
      expect((await flotilla('synth', '.')).status).toBe(0);
      return readdirSync('dist/local/units');
    });

  test('has the same name in every checkout', async () => {
    for (const root of [folder('one', FILES), repositoryWith(FILES).root])
      expect(await unitsAfterSynth(root)).toEqual(['bundle-root']);
  });

  test('keeps the name that its tree has', async () => {
    const root = folder('shop', FILES);
    const out = join(treeWith({}), 'dist');
    await flotilla('synth', root, '--out', out);
    cpSync(out, join(root, 'dist'), { recursive: true });
    expect(await unitsAfterSynth(root)).toEqual(['bundle-shop']);
  });
});

test.each([
  [undefined, true],
  [['*'], true],
  [['apps', './out/'], true],
  [['apps'], false],
])('with the paths %j, a tree in the checkout is said to be scanned: %s', async (paths, isScanned) => {
  const root = folder('infra', bundle('dns'));
  const { stderr } = await flotilla(
    'synth',
    root,
    savedObjects(withClusters(repo('infra', { paths }))),
    '--out',
    join(root, 'out/dist'),
  );
  expect(/warning: .*which holds \S+dist, so a Rancher Fleet that still runs would deploy/.test(stderr)).toBe(
    isScanned,
  );
});
