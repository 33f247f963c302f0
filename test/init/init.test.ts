import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { neededPackages } from '../../lib/init/packages';
import { filesIn, folderWith } from '../support/folders';
import { folderWithPackage, succeeded } from '../support/installed';
import { flotilla } from '../support/output';

describe('a new repository', () => {
  const { folder, shell } = folderWithPackage();
  const cwd = join(folder, 'gitops');
  const edit = (from: string | RegExp, to: string) =>
    writeFileSync(join(cwd, 'clusters.ts'), readFileSync(join(cwd, 'clusters.ts'), 'utf8').replace(from, to));
  /** Runs the workflow's step that holds a word, as GitHub would on a pull request. */
  const step = (word: string, DESCRIPTION = '') => {
    const [workflow]: any[] = parseYamlValues(readFileSync(join(cwd, '.github/workflows/flotilla.yaml'), 'utf8'), 'w');
    const { run } = workflow.jobs.check.steps.find((one: any) => one.run?.includes(word));
    // To render, diff would pull charts.
    return shell(cwd, run.replace('diff --strict', 'diff --no-render'), {
      DESCRIPTION,
      BASE: 'origin/main',
      GITHUB_BASE_REF: 'main',
      GITHUB_STEP_SUMMARY: join(folder, 'summary.md'),
    });
  };

  test('synthesizes with no warning, and its workflow passes', () => {
    succeeded(shell(folder, 'flotilla init gitops'));
    succeeded(shell(cwd, 'git init --quiet && flotilla synth --strict && jest'));
    succeeded(shell(cwd, 'git add . && git commit --quiet -m First && git update-ref refs/remotes/origin/main HEAD'));
    const tracked = succeeded(shell(cwd, 'git ls-files'));
    expect(tracked).toContain('dist/prod/flux/kustomization.yaml');
    expect(tracked).toContain('__snapshots__/clusters.test.ts.snap');
    expect(tracked).not.toContain('build/');
    for (const word of ['jest', 'synth', 'diff']) succeeded(step(word));
  });

  test('synth --check passes in a clone with core.autocrlf, which it does not without our .gitattributes', () => {
    const check = (name: string) =>
      shell(
        folder,
        `git clone --quiet -c core.autocrlf=true ${name} ${name}-crlf && cd ${name}-crlf && flotilla synth --check`,
      );
    succeeded(check('gitops'));
    succeeded(
      shell(folder, 'git clone --quiet gitops bare && cd bare && git rm --quiet .gitattributes && git commit -qm Less'),
    );
    expect(check('bare').stderr).toContain('dist is stale');
  });

  test('a slip of the hand leaves the tree alone', () => {
    for (const path of ['.', 'cdk8s.yaml']) {
      expect(shell(cwd, `flotilla synth ${path}`)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('with no path'),
      });
    }
    expect(shell(cwd, 'flotilla synth --allow-remote').status).toBe(2);
    expect(succeeded(shell(cwd, 'git status --porcelain'))).toBe('');
  });

  test('npm run synth with a bad value leaves the tree alone', () => {
    edit("'7d'", "'a while'");
    const ran = shell(cwd, 'npm run synth');
    edit("'a while'", "'7d'");
    expect(ran).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: .*retentionTime/m) });
    expect(succeeded(shell(cwd, 'git status --porcelain'))).toBe('');
  });

  test('--check does not pass for a program that forgets to synthesize', () => {
    const main = readFileSync(join(cwd, 'main.ts'), 'utf8');
    writeFileSync(join(cwd, 'main.ts'), main.replace('app.synth();', ''));
    const ran = shell(cwd, 'flotilla synth --check');
    writeFileSync(join(cwd, 'main.ts'), main);
    expect(ran).toMatchObject({ status: 1, stderr: expect.stringContaining('ran no FleetApp.synth()') });
  });

  test('git ignores private keys and Secrets in the clear', () => {
    const paths = 'prod.agekey keys/dev.agekey dist.secrets/prod/a.yaml';
    expect(succeeded(shell(cwd, `git check-ignore ${paths} | xargs`))).toBe(`${paths}\n`);
  });

  test('the compiler names a misspelt field of the defaults', () => {
    edit("{ retentionTime: '7d' }", "{ retentionTim: '7d' }");
    expect(shell(cwd, 'flotilla synth').stdout).toMatch(/^clusters.ts\(19,.*Did you mean to write 'retentionTime'/);
    edit('retentionTim:', 'retentionTime:');
  });

  test('a change fails the snapshot and the check', () => {
    edit("'30d'", "'45d'");
    expect(step('jest').stderr).toMatch(/1 failed, 1 passed/);
    expect(step('synth')).toMatchObject({ status: 1, stderr: expect.stringContaining('dist is stale') });
  });

  test('one wave of a change passes the check', () => {
    edit('monitoring: {', "tracing: { type: 'tempo' }, monitoring: {");
    succeeded(shell(cwd, 'flotilla synth --cluster dev'));
    expect(step('synth')).toMatchObject({ status: 0, stderr: expect.stringContaining('a later wave: prod') });
    edit("tracing: { type: 'tempo' }, ", '');
  });

  test("a change that destroys data passes only when the pull request's description allows it", () => {
    edit(/.*name: 'dev'.*\n/, '');
    succeeded(shell(cwd, 'flotilla synth'));
    expect(step('diff', 'Allow-Destroy: prod/*\r\n$(exit 0)').status).toBe(3);
    succeeded(step('diff', 'dev is gone.\r\nAllow-Destroy: dev/*\r\n'));
    expect(readFileSync(join(folder, 'summary.md'), 'utf8')).toContain('45d');
  });

  test('works in a package of ES modules', () => {
    succeeded(shell(folder, `mkdir esm && cd esm && echo '{"type":"module"}' >package.json && flotilla init`));
    succeeded(shell(join(folder, 'esm'), 'flotilla synth && jest && test -f dist/dev/inventory.json'));
  });
});

test.each(['main.ts', 'tsconfig.json', '.github/workflows/flotilla.yaml'])(
  'with a %s there, nothing is written',
  async (path) => {
    const folder = folderWith({ [path]: 'mine' });
    expect(await flotilla('init', folder)).toMatchObject({ status: 1, stderr: expect.stringContaining(path) });
    expect(filesIn(folder)).toEqual({ [path]: 'mine' });
  },
);

test('a .gitattributes and a renovate.json are left as they are, with what they lack', async () => {
  const mine = { '.gitattributes': '* text=auto\n', 'renovate.json': '{}' };
  const folder = folderWith(mine);
  expect((await flotilla('init', folder)).stderr).toMatch(/"\* -text".*Renovate finds no chart/s);
  expect(filesIn(folder)).toMatchObject(mine);
});

test('nothing is written through a link, or when a file has the name of a folder', async () => {
  const linked = folderWith();
  symlinkSync(join(linked, 'elsewhere'), join(linked, 'clusters.ts'));
  const blocked = folderWith({ '.github': 'mine' });
  for (const folder of [linked, blocked]) {
    expect((await flotilla('init', folder)).status).toBe(1);
    expect(['main.ts', 'elsewhere'].filter((name) => existsSync(join(folder, name)))).toEqual([]);
  }
});

test('a file in place of the folder is named as the cause', async () => {
  expect((await flotilla('init', join(folderWith({ 'furyctl.yaml': '' }), 'furyctl.yaml'))).stderr).toContain(
    'a file is in the way',
  );
});

test.each([
  ['.', 'file:../flotilla.tgz', true],
  ['.', 'file:vendor/flotilla.tgz', false],
  ['ops', 'file:../flotilla.tgz', false],
  ['.', 'git+https://git.example.com/flotilla.git', false],
])('in %s of a repository, CI cannot install %s: %s', async (below, source, warns) => {
  const manifest = JSON.stringify({ devDependencies: { 'cdk8s-flotilla': source } });
  const folder = join(folderWith({ '.git/HEAD': '', [`${below}/package.json`]: manifest }), below);
  expect((await flotilla('init', folder)).stderr.includes('CI cannot install it')).toBe(warns);
});

test('a package.json and a .gitignore stay, and the user is told what they lack', async () => {
  const own = {
    'package.json': '\uFEFF{ "dependencies": { "cdk8s-flotilla": "1", "jest": "29" } }',
    '.gitignore': '/node_modules\r\ndist\r\n',
  };
  const folder = folderWith(own);
  const { status, stdout, stderr } = await flotilla('init', folder);
  expect(status).toBe(0);
  expect(filesIn(folder)).toMatchObject(own);
  expect(stdout).toMatch(/npm install --save-dev .*'cdk8s@\^2/);
  expect(stdout).not.toMatch(/flotilla@|'jest@/);
  expect(stderr).toContain('add build/, dist.secrets/, *.agekey to it');
  expect(stderr).toContain('hides dist');
});

test("below a repository's root, the workflow starts from there", async () => {
  const folder = join(folderWith({ '.git/HEAD': '' }), 'ops/k8s');
  expect((await flotilla('init', folder)).stderr).toContain('GitHub runs only the workflows at the root');
  const files = filesIn(folder);
  const [workflow]: any[] = parseYamlValues(files['.github/workflows/flotilla.yaml']!, 'w');
  expect(workflow.jobs.check.defaults.run['working-directory']).toBe('ops/k8s');
});

test.each([
  [{ 'cdk8s-flotilla': 'file:../flotilla.tgz' }, 'file:../../flotilla.tgz'],
  [{ 'cdk8s-flotilla': 'git+https://git.example.com/flotilla.git#v1' }, 'git+https://git.example.com/flotilla.git#v1'],
  [{}, '^1.2.3'],
])('the project gets the package from where %j got it', (dependencies, source) => {
  const root = folderWith({ 'cache/package.json': JSON.stringify({ dependencies }) });
  const own = {
    folder: join(root, 'cache/node_modules/cdk8s-flotilla'),
    name: 'cdk8s-flotilla',
    version: '1.2.3',
    devDependencies: {},
  };
  expect(neededPackages(own, join(root, 'work/gitops'))['cdk8s-flotilla']).toBe(source);
});
