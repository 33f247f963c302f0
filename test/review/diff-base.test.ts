import fs from 'node:fs';
import { join } from 'node:path';
import { ClusterChart, type FleetAppProps, Unit } from '../../lib';
import { folderWith } from '../support/folders';
import { repositoryWith } from '../support/git';
import { flotilla, synthTo } from '../support/output';

const chart = folderWith({
  'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'templates/notes.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: notes\n',
});

/** Writes clusters by name, each with one value. */
function write(out: string, clusters: Record<string, string>, props: FleetAppProps = {}): string {
  const { status } = synthTo(
    out,
    (app) => {
      for (const [name, value] of Object.entries(clusters)) {
        const releases = [{ name: 'app', namespace: 'default', chart }];
        const metadata = { name: 'settings', namespace: 'default' };
        const cluster = new ClusterChart(app, name, { plugins: { helm: { releases } } });
        new Unit(cluster, 'settings').add({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { value } });
      }
    },
    props,
  );
  expect(status).toBe(0);
  return out;
}

function committed(path = 'ops/dist') {
  const repository = repositoryWith();
  const out = write(join(repository.root, path), { a: 'größe', b: 'old' });
  repository.commit();
  return { ...repository, out };
}

test('the folder is compared with itself at a commit', async () => {
  const { out } = committed();
  write(out, { a: 'new' });
  const { status, stdout, stderr } = await flotilla('diff', '--base', 'HEAD', out);
  expect(stdout).toMatch(/^a: ConfigMap default\/settings data.value "größe" -> new\nb: cluster removed\n\n/);
  expect({ status, stderr }).toEqual({ status: 3, stderr: '' });
});

test('a branch that is behind is compared with the merge base, also in the middle of a merge', async () => {
  const { out, git, commit } = committed();
  git('branch', 'topic');
  write(out, { a: 'größe', b: 'old', gained: 'old' });
  commit();
  git('checkout', '--quiet', 'topic');
  write(out, { a: 'größe', b: 'new' });
  commit();
  const only = /^b: ConfigMap default\/settings data.value old -> new\n\n1 change/;
  const behind = await flotilla('diff', '--base', 'main', out);
  expect(behind).toMatchObject({ status: 0, stdout: expect.stringMatching(only) });
  expect(behind.stderr).toContain('merge base');
  git('merge', '--no-commit', 'main');
  expect(await flotilla('diff', '--base', 'main', out)).toMatchObject({
    stdout: expect.stringMatching(only),
    stderr: '',
  });
});

test('with no shared history the tip is read, and that is said', async () => {
  const { out, git } = committed();
  git('checkout', '--quiet', '--orphan', 'other');
  write(out, { a: 'größe' });
  expect(await flotilla('diff', '--base', 'main', out)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('compared with the tip of main'),
  });
});

test('after a rename the old tree is found and gated, and the new path is one warning', async () => {
  const { root, git } = committed();
  git('mv', 'ops/dist', 'clusters');
  const out = write(join(root, 'clusters'), { a: 'größe' });
  const { status, stdout, stderr } = await flotilla('diff', '--base', 'main', out);
  expect(status).toBe(3);
  expect(stdout).toMatch(/^b: cluster removed\n\n/);
  expect(stderr).toContain('compared with ops/dist');
  expect(stderr).toContain('changes from ops/dist to clusters');
});

test('two trees that have gone are not guessed between', async () => {
  const { root, git, commit } = committed();
  write(join(root, 'second'), { c: 'old' });
  commit();
  git('rm', '-r', '--quiet', 'ops', 'second');
  expect(await flotilla('diff', '--base', 'main', write(join(root, 'new'), { a: 'old' }))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('any of ops/dist, second'),
  });
});

test('a tree with no forerunner is compared with nothing, and that is said', async () => {
  const { root, out } = committed();
  const added = { status: 0, stdout: expect.stringContaining('cluster added') };
  expect(await flotilla('diff', '--base', 'HEAD~1', out)).toMatchObject({
    ...added,
    stderr: expect.stringContaining('compared with nothing'),
  });
  expect(await flotilla('diff', '--base', 'HEAD', write(join(root, 'second'), { a: 'old' }))).toMatchObject({
    ...added,
    stderr: expect.stringMatching(/compared with nothing.*\n.*if this tree replaces ops\/dist/),
  });
});

test.each(['nowhere', '--output=x'])('the ref %s is an error, not an empty tree', async (ref) => {
  expect(await flotilla('diff', `--base=${ref}`, committed().out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cannot read'),
  });
});

test.each(['flux', 'rancher-fleet'] as const)('two folders for %s do not differ by their paths', async (delivery) => {
  const { root } = repositoryWith();
  const props = { delivery, gitUrl: 'https://git.example.com/fleet' };
  const [old, fresh] = ['old', 'out/new'].map((path) => write(join(root, path), { a: 'same' }, props));
  const { stdout, stderr } = await flotilla('diff', old!, fresh!, '--format', 'json');
  expect({ changes: JSON.parse(stdout).changes, stderr }).toEqual({ changes: [], stderr: '' });
  const copy = folderWith();
  fs.cpSync(old!, copy, { recursive: true });
  expect(JSON.parse((await flotilla('diff', copy, fresh!, '--format', 'json')).stdout).changes).toEqual([]);
});

test('a path that was changed on purpose is not hidden', async () => {
  const [old, fresh] = ['one', '.'].map((gitPath) => write(folderWith(), { a: 'same' }, { gitPath }));
  expect((await flotilla('diff', old!, fresh!)).stderr).toContain('changes from one to .');
});

test('a half-written tree that was committed is refused in a clone', async () => {
  const { root, out, git, commit } = committed();
  const rename = fs.renameSync;
  const killed = jest.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (String(to).includes('/b/')) throw new Error('killed');
    rename(from, to);
  });
  expect(() => write(out, { a: 'new', b: 'new' })).toThrow();
  killed.mockRestore();
  commit();
  const clone = folderWith();
  git('clone', '--quiet', root, clone);
  const cloned = join(clone, 'ops/dist');
  expect((await flotilla('diff', '--base', 'HEAD~1', cloned)).stderr).toContain('is half written');
  write(cloned, { a: 'new', b: 'new' });
  expect(await flotilla('diff', '--base', 'HEAD~1', cloned)).toMatchObject({ status: 0, stderr: '' });
});
