import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { ClusterChart, Fleet } from '../../lib';
import { secretFields } from '../../lib/core/validation';
import { filesIn, folderWith } from '../support/folders';
import { furyctl, saved } from '../support/furyctl';
import { flotilla, synthTo } from '../support/output';
import { canariesIn, canary, DISTRIBUTIONS, PLUGINS, type Plant, REFERENCES_ONLY, SERVICES } from './canaries';
import { secret } from './project';

/** Synthesizes into a folder, with what `plant` gives in every secret field. */
type Input = (plant: Plant, out: string, delivery: any) => Promise<{ status: unknown; stdout: string; stderr: string }>;

const DELIVERIES = ['flux'];
const MEMBERS = [{ name: 'a' }, { name: 'b' }];

const app =
  (build: (scope: any, plant: Plant) => unknown): Input =>
  async (plant, out, delivery) =>
    synthTo(out, (scope) => void build(scope, plant), { delivery });
const file =
  (save: (plant: Plant) => string | string[], ...flags: string[]): Input =>
  (plant, out, delivery) =>
    flotilla('synth', ...[save(plant)].flat(), '--out', out, '--delivery', delivery, ...flags);

const kurator = (plugin: object) => {
  const fleet = {
    apiVersion: 'fleet.kurator.dev/v1alpha1',
    kind: 'Fleet',
    metadata: { name: 'fleet' },
    spec: { clusters: MEMBERS, plugin },
  };
  return join(folderWith({ 'kurator.yaml': stringify(fleet) }), 'kurator.yaml');
};

/** As furyctl users write secrets. */
const fromEnvironment =
  (plant: Plant): Plant =>
  (label) => {
    const [name, value] = [`TEST_${canary(label).slice(6)}`, plant(label)];
    if (typeof value !== 'string') return value;
    process.env[name] = value;
    return `{env://${name}}`;
  };

const INPUTS: [string, Input][] = [
  ...Object.entries(DISTRIBUTIONS).flatMap(([name, props]): [string, Input][] => [
    [`TypeScript: ${name}`, app((scope, plant) => new ClusterChart(scope, 'prod', props(plant)))],
    [`furyctl.yaml: ${name}`, file((plant) => saved(furyctl(props(plant))))],
    [`furyctl.yaml with variables: ${name}`, file((plant) => saved(furyctl(props(fromEnvironment(plant)))))],
  ]),
  ...Object.entries(PLUGINS).flatMap(([name, plugins]): [string, Input][] => [
    [
      `TypeScript: ${name}`,
      app((scope, plant) => new Fleet(scope, 'fleet', { clusters: MEMBERS, plugins: plugins(plant) })),
    ],
    [`Kurator: ${name}`, file((plant) => kurator(plugins(plant)))],
    [`Kurator, driven from the hub: ${name}`, file((plant) => kurator(plugins(plant)), '--drive-from-hub')],
  ]),
  ['TypeScript: services', app((scope, plant) => new ClusterChart(scope, 'prod', SERVICES(plant)))],
  [
    "furyctl.yaml: users' own Secrets",
    file((plant) => {
      const secretGenerator = [{ name: 'own', namespace: 'default', files: ['token=./token'], envs: ['./own.env'] }];
      return saved(furyctl({ customResources: ['./secret.yaml'], customPatches: { secretGenerator } }), {
        'secret.yaml': stringify(secret('default/db', { password: plant('resource') })),
        token: JSON.stringify(plant('file')),
        'own.env': `KEY=${JSON.stringify(plant('env file'))}\n`,
      });
    }),
  ],
];

/** One run: what was planted, and all that it committed, printed or kept to itself. */
async function run(input: Input, delivery: string, shape: (text: string) => unknown = (text) => text, salt = '') {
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
  const inputs = INPUTS.filter(([name]) => delivery === 'flux' || !name.includes('driven'));

  test.each(inputs)('%s: no canary is in the tree, a diff or a message', async (_, input) => {
    const { status, planted, dist, said, tree, kept } = await run(input, delivery);
    expect([status, said]).toEqual([0, expect.not.stringMatching(/^error/m)]);
    const unhashed = [...planted].filter(([label]) => label !== 'hashed password').map(([, value]) => value);
    expect(canariesIn(kept.join()).sort()).toEqual(unhashed.sort());

    const empty = await run(
      app((scope) => new ClusterChart(scope, 'other')),
      delivery,
    );
    const printed = [await flotilla('secrets', 'list', dist), await flotilla('secrets', 'generate', dist)];
    for (const format of ['terminal', 'markdown', 'json'])
      printed.push(await flotilla('diff', empty.dist, dist, '--all', '--format', format));
    expect(printed.filter(({ stdout }) => stdout === '')).toEqual([]);
    expect(canariesIn([tree, said, JSON.stringify(printed)].join())).toEqual([]);
    // So no hash of a value is there either.
    expect((await run(input, delivery, undefined, 'rotated')).tree).toEqual(tree);
  });
});

describe.each([
  ['a list', (text: string) => [text]],
  ['a map', (text: string) => ({ value: text })],
  ['a reference that cannot be', (text: string) => ({ name: `${text}!` })],
  ['a line of its own', (text: string) => ` ${text}:\n\\,`],
])('a secret written as %s', (_, shape) => {
  const refused = app((scope, plant) => new ClusterChart(scope, 'a', REFERENCES_ONLY(plant)));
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

describe('the list of secret fields', () => {
  const fields = secretFields('ClusterChartProps');

  test('has a canary in each field', () => {
    const pathsOf = (value: any, path: string[]): string[] => {
      if (typeof value !== 'object') return canariesIn(String(value)).length > 0 ? [`${path.join('.')}.`] : [];
      return Object.entries(value).flatMap(([key, item]) => pathsOf(item, [...path, Array.isArray(value) ? '*' : key]));
    };
    const planted = [
      ...[...Object.values(DISTRIBUTIONS), SERVICES, REFERENCES_ONLY].flatMap((props) => pathsOf(props(canary), [])),
      ...Object.values(PLUGINS).flatMap((plugins) => pathsOf(plugins(canary), ['plugins'])),
    ];
    expect(fields.filter((field) => !planted.some((path) => path.startsWith(`${field}.`)))).toEqual([]);
    expect(planted.filter((path) => !fields.some((field) => path.startsWith(`${field}.`)))).toEqual([]);
  });

  test('is the one in the manual', () => {
    const page = readFileSync(join(__dirname, '../../docs/secrets.md'), 'utf8');
    const section = page.slice(page.indexOf('## The secret fields'));
    expect([...section.matchAll(/^\| `([\w.*]+)`/gm)].map(([, field]) => field).sort()).toEqual(fields);
  });
});
