import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Construct } from 'constructs';
import fc from 'fast-check';
import { ClusterChart, type JsonObject, type JsonValue, PolicyModule, Release, Unit, type UnitProps } from '../../lib';
import { fieldChanges } from '../../lib/review/diff/values';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';

type Build = (chart: Construct, name: string) => unknown;

const chart = { repository: 'https://charts.example.com', name: 'db', version: '1.0.0' };
const OURS: UnitProps = { foreign: false };
const DATA: UnitProps = { ...OURS, holdsData: 'the orders' };

const db =
  (values: JsonObject = {}, unit: UnitProps = OURS, more: object = {}, unitName = 'db'): Build =>
  (scope) =>
    new Release(new Unit(scope, unitName, unit), 'db', { namespace: 'default', chart, values, ...more });

const plain =
  (...objects: object[]): Build =>
  (scope) =>
    new Unit(scope, 'plain', { commitSecrets: true }).add(
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'always', namespace: 'default' } },
      ...(objects as never[]),
    );

const nothing: Build = () => {};

function tree(build: Build, names = ['a'], out = join(folderWith(), 'dist')): string {
  const { stderr } = synthTo(out, (app) => {
    for (const name of names) build(new ClusterChart(app, name), name);
  });
  expect(stderr).not.toContain('error');
  return out;
}

const diff = (before: Build, after: Build, ...args: string[]) => flotilla('diff', tree(before), tree(after), ...args);
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `edge-${index}`);

describe('what a reviewer reads', () => {
  test('equal trees have no changes, however their files are laid out', async () => {
    const [before, after] = [tree(db({ a: 'x' })), tree(db({ a: 'x' }))];
    const file = join(after, 'a/units/db/manifests.yaml');
    writeFileSync(file, `# note\n${readFileSync(file, 'utf8').replace('a: x', '"a":   "x"')}`.replaceAll('\n', '\r\n'));
    expect(await flotilla('diff', before, after)).toEqual({
      status: 0,
      stdout: 'No changes on 1 cluster.\n',
      stderr: '',
    });
  });

  test('equal changes are one line, and the odd ones out have their own', async () => {
    const names = numbered(12);
    const after: Build = (scope, name) => db({ retention: name === 'edge-7' ? '90d' : '45d' })(scope, name);
    const { status, stdout } = await flotilla('diff', tree(db({ retention: '30d' }), names), tree(after, names));
    expect(stdout.split('\n')).toEqual([
      '11 clusters: release default/db retention 30d -> 45d',
      'edge-7: release default/db retention 30d -> 90d',
      '',
      '2 changes on 12 of 12 clusters.',
      '',
    ]);
    expect(status).toBe(0);
  });

  test("changes that differ only in the cluster's name are one line", async () => {
    const host =
      (domain: string): Build =>
      (scope, name) =>
        db({ host: `db.${name}.${domain}` })(scope, name);
    const { stdout } = await flotilla('diff', tree(host('old.io'), numbered(5)), tree(host('new.io'), numbered(5)));
    expect(stdout).toContain('5 clusters: release default/db host db.<cluster>.old.io -> db.<cluster>.new.io\n');
  });

  test.each([[['db', 'east', 'west']], [['app', 'db', 'west']]])(
    'a cluster named like a release is not told apart: %j',
    async (names) => {
      const { stdout } = await flotilla('diff', tree(db({ n: 1 }), names), tree(db({ n: 2 }), names));
      expect(stdout).toContain(`${names.join(', ')}: release default/db n 1 -> 2\n`);
    },
  );

  test('null, an absent value and a change of type are told apart', async () => {
    const { stdout } = await diff(db({ a: 1, b: 1, c: 1 }), db({ a: null, c: '1', d: false }));
    expect(stdout).toContain('a 1 -> null\n');
    expect(stdout).toContain('b removed: 1\n');
    expect(stdout).toContain('c 1 -> "1"\n');
    expect(stdout).toContain('d added: false\n');
  });

  test('list items are followed by name, and long text by the lines that differ', async () => {
    const config = (level: string) => `${'same\n'.repeat(50)}level=${level}\nend\n`;
    const { stdout } = await diff(
      db({ env: [{ name: 'A', value: 'x' }], config: config('info') }),
      db({ env: [{ name: 'NEW' }, { name: 'A', value: 'y' }], config: config('debug') }),
    );
    expect(stdout).toContain('env[A].value x -> y\n');
    expect(stdout).toContain('env[] added: {"name":"NEW"}\n');
    expect(stdout).toContain('config level=info -> level=debug\n');
  });

  test('a long diff fits a screen unless all is asked for', async () => {
    const many = (value: number) => db(Object.fromEntries(numbered(300).map((key) => [key, value])));
    const short = (await diff(many(1), many(2))).stdout;
    expect(short.split('\n').length).toBeLessThan(45);
    expect(short).toContain('more, which --all shows');
    expect((await diff(many(1), many(2), '--all')).stdout.match(/1 -> 2/g)).toHaveLength(300);
  });

  test.each(['terminal', 'markdown', 'json'])("the %s form never shows a Secret's data", async (format) => {
    const secret = (value: string) =>
      plain({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's', namespace: 'default' }, stringData: { value } });
    const { stdout } = await diff(secret('hush-1'), secret('hush-2'), '--format', format);
    expect(stdout).toContain('Secret default/s');
    expect(stdout).not.toContain('hush');
  });

  test("users' text cannot leave its code block or drive a terminal", async () => {
    const key = '````\n# @all <img src=x>\u001b[2J';
    const { stdout } = await diff(db({ [key]: 1 }), db({ [key]: 2 }), '--format', 'markdown');
    expect(stdout.split('\n').slice(2)).toEqual([
      '`````text',
      'a: release default/db ````\\u{a}# @all <img src=x>\\u{1b}[2J 1 -> 2',
      '`````',
      '',
    ]);
    expect((await diff(db({ [key]: 1 }), db({ [key]: 2 }))).stdout).not.toContain('\u001b');
  });

  test('the JSON form names every cluster', async () => {
    const names = numbered(5);
    const { stdout } = await flotilla('diff', tree(db({ n: 1 }), names), tree(db({ n: 2 }), names), '--format', 'json');
    const change = { action: 'changed', subject: 'release default/db', unit: 'db', field: 'n', before: 1, after: 2 };
    expect(JSON.parse(stdout)).toEqual({
      formatVersion: 1,
      clusters: 5,
      changes: [{ ...change, clusters: names }],
      destructive: [],
      unrendered: [],
    });
  });

  test('two values differ exactly when a change is found', () => {
    const small = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, 'a', 'b', 'a\nb', 'a\n'),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('name', 'x'), tie('value'), { noNullPrototype: true }),
      ),
    })).value as fc.Arbitrary<JsonValue>;
    const canonical = (value: JsonValue) =>
      JSON.stringify(value, (_, item) =>
        item?.constructor === Object ? { name: undefined, x: undefined, ...item } : item,
      );
    fc.assert(
      fc.property(small, small, (a, b) => {
        expect(fieldChanges(a, b).length === 0).toBe(canonical(a) === canonical(b));
        expect(fieldChanges(a, JSON.parse(JSON.stringify(a)))).toEqual([]);
      }),
      { seed: 8, numRuns: 2000 },
    );
  });
});

describe('the gate', () => {
  const claim = (storage: string) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', namespace: 'default' },
    spec: { resources: { requests: { storage } } },
  });
  const guarded = (backend: string) => db({ backend }, OURS, { guarded: { backend: 'The data is not copied.' } });
  const ui =
    (disableAuth: boolean): Build =>
    (scope) =>
      new PolicyModule(scope, 'policy', {
        type: 'gatekeeper',
        gatekeeper: { enforcementAction: 'warn', installDefaultPolicies: false },
        overrides: { ingresses: { gpm: { disableAuth } } },
        services: {
          ingress: { baseDomain: 'example.com', ingressClass: 'nginx', controllers: { nginx: 'nginx' } },
          auth: { type: 'basicAuth' },
        },
      });
  const versioned = (name: string, version = '1.0.0') => db({}, OURS, { chart: { ...chart, name, version } });
  const patched = (size: string) =>
    db({}, DATA, { spec: { postRenderers: [{ kustomize: { patches: [{ patch: `a: b\nstorage: ${size}\n` }] } }] } });

  test.each<[string, Build, Build, string, RegExp]>([
    ['a unit with data goes', db({}, DATA), nothing, 'db', /the orders.*left running[\s\S]*delete helmrelease\S* db/],
    ['a unit with CRDs goes', db({}, OURS, { provides: ['example.com'] }), nothing, 'db', /CRDs of example\.com/],
    ['the network goes', db({}, { ...OURS, network: true }), nothing, 'db', /the pod network/],
    ["a user's own chart goes", db({}, {}), nothing, 'db', /whatever its charts store.*left running/],
    ['a network comes', nothing, db({}, { ...OURS, network: true }), 'db', /brings a pod network/],
    ['a UI loses its login', ui(false), ui(true), 'gpm-ingress', /gpm loses its login/],
    ['a unit is renamed', db({}, DATA), db({}, DATA, {}, 'orders'), 'db', /renamed to orders/],
    ['a release is renamed', db({}, DATA), db({}, DATA, { releaseName: 'other' }), 'db', /uninstalled.*starts empty/],
    ['a volume grows', db({ persistence: { size: '1Gi' } }), db({ persistence: { size: '2Gi' } }), 'db', /1Gi -> 2Gi/],
    ['a volume gets a class', db({}, DATA), db({ global: { storageClass: 'fast' } }, DATA), 'db', /\(unset\) -> fast/],
    ['a patch changes a volume', patched('1Gi'), patched('2Gi'), 'db', /a volume changes/],
    ['a claim changes', plain(claim('1Gi')), plain(claim('2Gi')), 'plain', /1Gi -> 2Gi/],
    ['a claim goes', plain(claim('1Gi')), plain(), 'plain', /PersistentVolumeClaim default\/data goes away/],
    ['a retention gets shorter', db({ retention: '365d' }), db({ retention: '30m' }), 'db', /shorter.*365d -> "?30m/],
    ['a retention of data is set', db({}, DATA), db({ retention: '1d' }, DATA), 'db', /may get shorter/],
    ['a chart is downgraded', versioned('db', '16.0.0'), versioned('db', '12.0.0'), 'db', /downgraded/],
    ['a range is lowered', versioned('db', '^16.1'), versioned('db', '12.x'), 'db', /downgraded/],
    ['a release gets another chart', versioned('postgresql'), versioned('mysql'), 'db', /from postgresql to mysql/],
    ['a guarded setting changes', guarded('disk'), guarded('s3'), 'db', /disk -> s3\n {2}The data is not copied/],
  ])('stops when %s, until that is acknowledged', async (_, before, after, unit, says) => {
    const stopped = await diff(before, after);
    expect(stopped.stdout).toMatch(says);
    expect(stopped.stdout).toContain(`--allow-destroy a/${unit}`);
    expect(stopped.status).toBe(3);
    expect((await diff(before, after, '--allow-destroy', 'a/other')).status).toBe(3);
    expect((await diff(before, after, '--allow-destroy', `b/${unit}`)).status).toBe(3);
    expect((await diff(before, after, '--allow-destroy', `a/${unit}`)).status).toBe(0);
  });

  test.each<[string, Build, Build]>([
    ['a retention gets longer', db({ retention: '30m' }, DATA), db({ retention: '1y' }, DATA)],
    ['a retention is lifted', db({ retention: '30d' }, DATA), db({ retention: '0s' }, DATA)],
    ['a chart is upgraded', versioned('db', '12.0.0'), versioned('db', '16.0.0')],
    ['a stateless unit goes', db(), nothing],
    ['a unit with data comes', nothing, db({ persistence: { size: '1Gi' } }, DATA)],
    ['a size that is no volume changes', db({ cache: { size: 1 } }, DATA), db({ cache: { size: 2 } }, DATA)],
  ])('lets it pass when %s', async (_, before, after) => {
    expect(await diff(before, after)).toMatchObject({ status: 0, stdout: expect.stringMatching(/changes? on 1 of/) });
  });

  test('a cluster that disappears must be named', async () => {
    const trees = [tree(db({}, DATA), ['a', 'b']), tree(db({}, DATA))];
    expect(await flotilla('diff', ...trees)).toMatchObject({ status: 3, stdout: expect.stringContaining("'b/*'") });
    expect((await flotilla('diff', ...trees, '--allow-destroy', '*/db')).status).toBe(3);
    expect((await flotilla('diff', ...trees, '--allow-destroy', 'b/*')).status).toBe(0);
  });

  test('each cluster needs its own acknowledgement, or a wildcard', async () => {
    const trees = [tree(db({}, DATA), numbered(5)), tree(nothing, numbered(5))];
    const partly = await flotilla('diff', ...trees, '--allow-destroy', 'edge-0/db');
    expect(partly).toMatchObject({ status: 3, stdout: expect.stringContaining('DESTRUCTIVE: 4 clusters') });
    expect((await flotilla('diff', ...trees, '--allow-destroy', '*/db')).status).toBe(0);
  });

  test('an acknowledgement of nothing warns', async () => {
    const { status, stderr } = await diff(db(), db(), '--allow-destroy', 'a/db');
    expect([status, stderr]).toEqual([0, expect.stringContaining('a/db names no destructive change')]);
  });
});

describe('bad input', () => {
  test.each([
    [['one']],
    [['a', 'b', '--base', 'main']],
    [['a', 'b', '--allow-destroy', 'db']],
    [['a', 'b', '--format', 'xml']],
  ])('%j is bad usage', async (args) => expect((await flotilla('diff', ...args)).status).toBe(2));

  test.each([
    ['{"formatVersion": 99}', 'upgrade flotilla'],
    ['<<<<<<< HEAD', 'is not JSON'],
    ['{"formatVersion": 1}', 'has no list of units'],
  ])('the inventory %s is refused', async (text, says) => {
    const result = await flotilla('diff', folderWith({ 'a/inventory.json': text }), tree(db()));
    expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(says) });
  });

  test('folders that are no trees are not reported as equal', async () => {
    expect((await flotilla('diff', folderWith(), folderWith())).status).toBe(1);
    expect((await flotilla('diff', join(folderWith(), 'absent'), tree(db()))).status).toBe(1);
    expect((await flotilla('diff', join(tree(db()), 'a'), tree(db()))).stderr).toContain("is one cluster's folder");
  });
});
