import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { Fleet } from '../../lib';
import { FLAGS_VARIABLE } from '../../lib/delivery/fleet-app-props';
import { PROPS_SCHEMAS, secretFields } from '../../lib/kernel/validation';
import { ARGO } from '../support/argo-cd';
import { filesIn, folderWith } from '../support/folders';
import { furyctl, saved } from '../support/furyctl';
import { flotilla, synthTo } from '../support/output';
import { canariesIn, canary, DISTRIBUTIONS, PLUGINS, REFERENCES_ONLY, TYPESCRIPT_ONLY } from './canaries';
import { cluster, DELIVERIES, type Delivery, INPUTS, type Input } from './canary-inputs';

afterEach(() => delete process.env[FLAGS_VARIABLE]);

/** One run: what was planted, and all that it committed, printed or kept to itself. */
async function run(input: Input, delivery: Delivery, shape: (text: string) => unknown = (text) => text, salt = '') {
  const root = folderWith();
  const planted = new Map<string, string>();
  const plant = (label: string) => shape(planted.set(label, canary(label + salt)).get(label) ?? '');
  const { status, stdout, stderr } = await input(plant, join(root, 'dist'), delivery);
  const files = (folder: string) => Object.entries(filesIn(root)).filter(([path]) => path.startsWith(`${folder}/`));
  return {
    status,
    planted,
    dist: join(root, 'dist'),
    said: stdout + stderr,
    tree: files('dist'),
    kept: files('dist.secrets'),
  };
}

describe.each(DELIVERIES)('delivered by %s', (delivery) => {
  test.each(INPUTS)('%s: no canary is in the tree, a diff or a message', async (_, input) => {
    const { status, planted, dist, said, tree, kept } = await run(input, delivery);
    expect([status, said]).toEqual([0, expect.not.stringMatching(/^error/m)]);
    const home = { flux: 'prod', 'a hub': 'hub', 'rancher-fleet': 'clusters/prod' }[delivery];
    expect(Object.fromEntries(tree)[`dist/${home}/inventory.json`]).toContain('"prod"');
    const needed = [...planted].filter(([label]) => !/^(hashed password|dropped)/.test(label));
    expect(canariesIn(kept.join()).sort()).toEqual(needed.map(([, value]) => value).sort());

    const empty = await run(
      cluster(() => ({})),
      delivery,
    );
    const commands = [
      ['secrets', 'list', dist],
      ['secrets', 'list', dist, '--format', 'json'],
      ['secrets', 'generate', dist],
      ...['terminal', 'markdown', 'json'].map((format) => ['diff', empty.dist, dist, '--all', '--format', format]),
      ['diff', dist, empty.dist, '--all'],
    ];
    const printed = [];
    for (const command of commands) printed.push(await flotilla(...command));
    expect(printed.filter(({ stdout }) => stdout === '')).toEqual([]);
    expect(canariesIn([tree, said, JSON.stringify(printed)].join())).toEqual([]);
    // So no hash of a value is there either.
    expect((await run(input, delivery, undefined, 'rotated')).tree).toEqual(tree);
  });
});

test.each(INPUTS)('delivered by Argo CD, %s: no canary is in the tree or a message', async (_, input) => {
  process.env[FLAGS_VARIABLE] = JSON.stringify(ARGO);
  const { status, planted, said, tree } = await run(input, 'flux');
  // It refuses a secret that a chart takes only as a value.
  if (status === 0) expect(Object.keys(Object.fromEntries(tree))).toContain('dist/prod/bootstrap/project.yaml');
  else expect(said).toContain('Argo CD cannot read chart values');
  expect(planted.size).toBeGreaterThan(0);
  expect(canariesIn([tree, said].join())).toEqual([]);
});

describe.each([
  ['a list', (text: string) => [text]],
  ['a map', (text: string) => ({ value: text })],
  ['a reference that cannot be', (text: string) => ({ name: `${text}!` })],
  ['a line of its own', (text: string) => ` ${text}:\n\\,`],
])('a secret written as %s', (_, shape) => {
  const refused = cluster(REFERENCES_ONLY);
  test.each([...INPUTS, ['fields that take only references', refused] as const])(
    '%s: no message quotes it',
    async (_name, input) => {
      const { planted, said, tree } = await run(input, 'flux', shape);
      expect(planted.size).toBeGreaterThan(0);
      expect(canariesIn([said, tree].join())).toEqual([]);
    },
  );
});

test('a syntax error on the line of a secret does not quote it', async () => {
  const text = stringify(furyctl(DISTRIBUTIONS['MinIO and basic auth'](canary)));
  for (const broken of [': "$1', ': $1: x', ': *$1', ': !$1 [', ': @$1']) {
    const { status, stderr } = await flotilla('synth', saved(text.replace(/: (canary\w+)/, broken)), '--check');
    expect([status, canariesIn(stderr)]).toEqual([1, []]);
  }
});

test.each([
  ...Object.entries({ ...DISTRIBUTIONS, ...TYPESCRIPT_ONLY }).map(
    ([name, props]) => [name, { defaults: props(canary) }] as const,
  ),
  ...Object.entries(PLUGINS).map(([name, plugins]) => [name, { plugins: plugins(canary) }] as const),
])('flotilla explain shows no canary of %s', (_, layer) => {
  const build = (app: any) => new Fleet(app, 'fleet', { clusters: [{ name: 'prod' }, { name: 'edge' }], ...layer });
  const printed = ['prod', 'hub'].map((name) => {
    process.env[FLAGS_VARIABLE] = JSON.stringify({ explain: { cluster: name, field: '' } });
    return JSON.stringify(synthTo(join(folderWith(), 'dist'), build));
  });
  expect(printed.join()).toContain('<secret>');
  expect(canariesIn(printed.join())).toEqual([]);
});

test.each(Object.entries(DISTRIBUTIONS))('flotilla init copies no canary of %s', async (_, props) => {
  const folder = folderWith();
  const printed = await flotilla('init', folder, '--from', saved(furyctl(props(canary))));
  expect(printed.status).toBe(0);
  expect(canariesIn(JSON.stringify([printed, filesIn(folder)]))).toEqual([]);
});

describe('the list of secret fields', () => {
  const fields = secretFields('ClusterChartProps');

  test('has a canary in each field', () => {
    const pathsOf = (value: any, path: string[]): string[] => {
      if (typeof value !== 'object') return canariesIn(String(value)).length > 0 ? [`${path.join('.')}.`] : [];
      return Object.entries(value).flatMap(([key, item]) =>
        pathsOf(item, [
          ...path,
          Array.isArray(value) || /^(routes|peers|zones|stores)$/.test(path.at(-1) ?? '') ? '*' : key,
        ]),
      );
    };
    const planted = [
      ...Object.values({ ...DISTRIBUTIONS, ...TYPESCRIPT_ONLY, REFERENCES_ONLY }).flatMap((props) =>
        pathsOf(props(canary), []),
      ),
      ...Object.values(PLUGINS).flatMap((plugins) => pathsOf(plugins(canary), ['plugins'])),
    ];
    expect(fields.filter((field) => !planted.some((path) => path.startsWith(`${field}.`)))).toEqual([]);
    expect(planted.filter((path) => !fields.some((field) => path.startsWith(`${field}.`)))).toEqual([]);
  });

  test("has every field that any interface marks, a file format's too", () => {
    const marked = Object.keys(PROPS_SCHEMAS.definitions).flatMap(secretFields);
    const inProps = marked.map((field) => field.replace(/^spec\.plugin\./, 'plugins.'));
    expect(inProps.filter((field) => !fields.some((known) => `.${known}`.endsWith(`.${field}`)))).toEqual([]);
  });

  test('is the one in the manual', () => {
    const page = readFileSync(join(__dirname, '../../docs/secrets.md'), 'utf8');
    const section = page.slice(page.indexOf('## The secret fields'));
    expect([...section.matchAll(/^\| `([\w.*]+)`/gm)].map(([, field]) => field).sort()).toEqual(fields);
  });
});
