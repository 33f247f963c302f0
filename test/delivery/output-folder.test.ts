import fs from 'node:fs';
import { join } from 'node:path';
import { ClusterChart, type FleetApp, Unit } from '../../lib';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';

/** Clusters by name, each with units that hold one value. */
function fleet(clusters: Record<string, Record<string, string>>) {
  return (app: FleetApp) => {
    for (const [name, units] of Object.entries(clusters)) {
      const chart = new ClusterChart(app, name);
      for (const [unit, value] of Object.entries(units)) {
        const metadata = { name: unit, namespace: 'default' };
        const kind = unit === 'login' ? 'Secret' : 'ConfigMap';
        new Unit(chart, unit).add({ apiVersion: 'v1', kind, metadata, data: { value } });
      }
    }
  };
}

const OLD = fleet({ a: { one: 'old', two: 'old' }, b: { one: 'old' } });
const NEW = fleet({ a: { one: 'new', three: 'new' }, c: { one: 'new' } });

function written(build: (app: FleetApp) => void): string {
  const out = join(folderWith(), 'dist');
  expect(synthTo(out, build).status).toBe(0);
  return out;
}

const visible = (out: string) =>
  Object.fromEntries(Object.entries(filesIn(out)).filter(([path]) => !path.startsWith('.flotilla-swap')));

test('a second run gives what a first one would, with no empty folder left', () => {
  const out = written(OLD);
  synthTo(out, NEW);
  expect(filesIn(out)).toEqual(filesIn(written(NEW)));
  expect(fs.readdirSync(out)).toEqual(['a', 'c']);
  expect(fs.readdirSync(join(out, 'a/units'))).toEqual(['one', 'three']);
});

test('what we did not write stays, even inside a cluster that goes', () => {
  const out = written(OLD);
  const foreign = { '.git/HEAD': 'ref', 'README.md': 'hello', 'notes/a.md': 'mine', 'b/flux-system/sync.yaml': 'x: 1' };
  fs.cpSync(folderWith(foreign), out, { recursive: true });
  synthTo(out, NEW, { gitPath: 'dist' });
  expect(filesIn(out)).toEqual({ ...filesIn(written(NEW)), ...foreign });
});

test("a user's file is never replaced", () => {
  const out = folderWith({ 'a/inventory.json': 'mine' });
  expect(synthTo(out, OLD)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('was not written by Flotilla'),
  });
  expect(filesIn(out)).toEqual({ 'a/inventory.json': 'mine' });
});

test('an edited file list cannot lead outside the folder or into .git', () => {
  const out = written(OLD);
  fs.cpSync(folderWith({ 'keep.txt': 'x', 'dist/b/.git/HEAD': 'ref' }), join(out, '..'), { recursive: true });
  fs.appendFileSync(join(out, 'b/.flotilla-files'), '../../keep.txt\n.git/HEAD\n');
  synthTo(out, NEW);
  expect(filesIn(join(out, '..'))).toMatchObject({ 'keep.txt': 'x', 'dist/b/.git/HEAD': 'ref' });
});

test.each(['..', '../up', '.git', 'a b'])('a cluster named %s is refused, and nothing changes', (name) => {
  const out = written(OLD);
  const before = filesIn(join(out, '..'));
  expect(synthTo(out, fleet({ a: { one: 'new' }, [name]: {} }))).toMatchObject({ status: 1 });
  expect(filesIn(join(out, '..'))).toEqual(before);
});

test('an error in the last cluster leaves the first as it was', () => {
  const out = written(OLD);
  expect(synthTo(out, fleet({ a: { one: 'new' }, z: { 'Bad Name': 'x' } })).status).toBe(1);
  expect(filesIn(out)).toEqual(filesIn(written(OLD)));
});

test('naming a cluster builds no other and leaves their trees alone', () => {
  const out = written(OLD);
  const build = (app: FleetApp) => {
    fleet({ a: { one: 'new' } })(app);
    app.addCluster('b', () => {
      throw new Error('built');
    });
  };
  expect(synthTo(out, build, { clusters: ['a'] }).status).toBe(0);
  expect(filesIn(out)['a/units/one/manifests.yaml']).toContain('new');
  expect(filesIn(join(out, 'b'))).toEqual(filesIn(join(written(OLD), 'b')));
});

test('check passes on a fresh tree, fails on a stale or absent one, and writes nothing', () => {
  const out = written(OLD);
  const before = filesIn(join(out, '..'));
  expect(synthTo(out, OLD, { check: true }).status).toBe(0);
  expect(synthTo(out, NEW, { check: true })).toMatchObject({ status: 1, stderr: expect.stringContaining('is stale') });
  expect(synthTo(`${out}2`, NEW, { check: true }).status).toBe(1);
  expect(filesIn(join(out, '..'))).toEqual(before);
  expect(fs.readdirSync(join(out, '..'))).toEqual(['dist']);
});

test('literal Secrets go beside the tree, hidden from git and from other users', () => {
  const out = written(fleet({ a: { login: 'aHVzaA==' } }));
  expect(JSON.stringify(filesIn(out))).not.toContain('aHVzaA==');
  expect(filesIn(`${out}.secrets`)).toMatchObject({
    '.gitignore': '*\n',
    'a/secret_default_login.yaml': expect.stringContaining('aHVzaA=='),
  });
  for (const path of ['', 'a', 'a/secret_default_login.yaml']) {
    expect(fs.statSync(join(`${out}.secrets`, path)).mode & 0o077).toBe(0);
  }
});

describe('at every write of a run', () => {
  const WRITES = ['writeFileSync', 'renameSync', 'mkdirSync', 'rmSync', 'rmdirSync'] as const;

  /** Runs NEW over OLD with the disk failing from one write on, and says whether the run got that far. */
  function interrupted(out: string, step: number, failing: readonly string[]): boolean {
    let count = 0;
    const spies = WRITES.map((name) => {
      const real = fs[name] as (...args: unknown[]) => unknown;
      return jest.spyOn(fs, name).mockImplementation(((...args: unknown[]) => {
        if (count++ >= step && failing.includes(name)) throw new Error('ENOSPC: no space left on device');
        return real(...args);
      }) as never);
    });
    try {
      synthTo(out, NEW);
    } catch (error) {
      // A killed process does not get to clean up either.
      if (!String(error).includes('ENOSPC')) throw error;
    } finally {
      for (const spy of spies) spy.mockRestore();
    }
    return count > step;
  }

  test('a full disk leaves the old tree or the new', () => {
    const trees = [filesIn(written(OLD)), filesIn(written(NEW))];
    const seen = new Set<number>();
    for (let step = 0, reached = true; reached; step++) {
      const out = written(OLD);
      reached = interrupted(out, step, ['writeFileSync', 'mkdirSync']);
      expect(trees).toContainEqual(filesIn(out));
      seen.add(fs.existsSync(join(out, 'c')) ? 1 : 0);
    }
    expect(seen.size).toBe(2);
  });

  test('after a kill, diff and verify refuse a tree that is part old and part new', async () => {
    const whole = written(OLD);
    const trees = [filesIn(whole), filesIn(written(NEW))].map((tree) => JSON.stringify(tree));
    let mixed = 0;
    for (let step = 0, reached = true; reached; step++) {
      const out = written(OLD);
      reached = interrupted(out, step, WRITES);
      if (trees.includes(JSON.stringify(visible(out)))) continue;
      mixed++;
      const commands = [
        ['diff', whole, out],
        ['diff', out, whole],
        ['verify', out],
        ['verify', join(out, 'a')],
      ];
      for (const command of commands) {
        expect(await flotilla(...command)).toMatchObject({
          status: 1,
          stderr: expect.stringContaining('is half written'),
        });
      }
    }
    expect(mixed).toBeGreaterThan(0);
  });

  test('after a kill the next run, even one that fails, leaves a whole tree', () => {
    const trees = [filesIn(written(OLD)), filesIn(written(NEW))];
    let mixed = 0;
    for (let step = 0, reached = true; reached; step++) {
      const out = written(OLD);
      reached = interrupted(out, step, WRITES);
      if (!trees.some((tree) => JSON.stringify(tree) === JSON.stringify(visible(out)))) {
        mixed++;
        expect(synthTo(out, NEW, { check: true }).status).toBe(1);
      }
      expect(synthTo(out, fleet({ 'Bad Name': {} })).status).toBe(1);
      expect(trees).toContainEqual(filesIn(out));
    }
    expect(mixed).toBeGreaterThan(0);
  });
});
