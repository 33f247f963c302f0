import { ClusterChart, Fleet, lookUps } from '../../lib';
import { ConfigError } from '../../lib/base/diagnostics';
import { valueAt } from '../../lib/base/json';
import type { Schema } from '../../lib/base/schema/schema';
import { withValue } from '../../lib/base/with-value';
import { PROPS_SCHEMAS } from '../../lib/kernel/validation';
import { synthApp } from '../../lib/testing';
import { CLOSED_CLUSTERS } from '../support/closed-clusters';
import { canariesIn, canary, DISTRIBUTIONS, PLUGINS, TYPESCRIPT_ONLY } from './canaries';

type Path = (string | number)[];

const CANARY = canary('walked');
const NAMES_A_SECRET = /(password|passphrase|token|secret|apikey|accesskey|privatekey|psk|webhookurl|credentials)$/i;
/** These take the name of a Secret. */
const REFERENCE = /(imagePull|kubeConfig|ociRegistry)Secret$|bootstrap\.secret$/;
/** What is the user's own and in their repository already, and what can only say where a pod runs. */
const USERS_OWN =
  /^(plugins\.helm|customPatches|bundleContext|rancherCluster|plugins\.rancherFleet\.clusters)\.|\.placement\./;

/** Every field below a schema that is no secret field: the maps that take any key, and the strings. */
function* fieldsOf(schema: Schema, path: Path, above: Schema[] = []): Generator<[kind: string, path: Path]> {
  if (PROPS_SCHEMAS.isSecret(PROPS_SCHEMAS.named('ClusterChartProps'), path)) return;
  for (const form of PROPS_SCHEMAS.forms(schema).filter((one) => !above.includes(one))) {
    const { type, properties = {}, items, additionalProperties: rest } = form;
    const isOpen = rest === undefined || rest === true || (rest && !rest.type && !rest.$ref && !rest.anyOf);
    if (type === 'string') yield ['string', path];
    if (type === 'object' && isOpen) yield ['open', path];
    const children: [string | number, Schema | undefined][] = [...Object.entries(properties), [0, items]];
    for (const [step, child] of children) if (child) yield* fieldsOf(child, [...path, step], [...above, form]);
  }
}

const FIELDS = [...fieldsOf(PROPS_SCHEMAS.named('ClusterChartProps'), [])];
const plain = (label: string) => `plain ${label}`;
const BASES = [
  ...Object.values({ ...DISTRIBUTIONS, ...TYPESCRIPT_ONLY }).map((props) => props(plain)),
  ...Object.values(PLUGINS).map((plugins) => ({ plugins: plugins(plain) })),
  ...Object.values(CLOSED_CLUSTERS),
  { modules: { networking: { type: 'calico' } }, plugins: { policy: { kyverno: {} }, rancherFleet: {} } },
  {
    plugins: { helm: { releases: [{ name: 'a', namespace: 'a', chart: 'oci://r.example.com/a', version: '1.0.0' }] } },
  },
];

/** Plants a value in the working cluster that has most of a path, and says where it went. */
function plant(path: Path, value: (secretText: (text: string) => string) => string) {
  const depth = (base: object) => path.findIndex((_, at) => valueAt(base, ...path.slice(0, at + 1)) === undefined);
  const base = BASES.reduce((best, one) => (depth(one) > depth(best) ? one : best));
  try {
    const clusters = synthApp((app) => {
      const props: any = withValue(base, path, value(lookUps(app).secretText));
      if (base.plugins?.submariner) new Fleet(app, 'f', { clusters: [{ name: 'prod' }, { name: 'edge' }], ...props });
      else new ClusterChart(app, 'prod', props);
    });
    const shown = clusters.map(({ files, warnings }) => [...files.values(), JSON.stringify(warnings)]).join();
    return { shown, kept: JSON.stringify(clusters.map(({ model }) => model.literalSecrets)), refused: false };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { shown: error.message, kept: '', refused: /would be committed/.test(error.message) };
  }
}

test('every string that is named like a secret is a secret field', () => {
  const named = FIELDS.filter(([kind, path]) => kind === 'string' && NAMES_A_SECRET.test(path.join('.')));
  expect(named.map(([, path]) => path.join('.')).filter((field) => !REFERENCE.test(field))).toEqual([]);
});

describe('every free-form field', () => {
  const open = FIELDS.filter(([kind]) => kind === 'open').map(([, path]) => [path.join('.'), path] as const);
  const effective = new Set<string>();

  test.each(open)('%s leaks no secret text and no credential', (field, path) => {
    const outcomes = [plant([...path, 'note'], (secretText) => secretText(CANARY))];
    if (!USERS_OWN.test(`${field}.`)) outcomes.push(plant([...path, 'apiToken'], () => CANARY));
    for (const { shown, kept, refused } of outcomes) {
      expect([canariesIn(shown), shown.match(/flotilla-secret-\d+/g)]).toEqual([[], null]);
      if (refused || canariesIn(kept).length > 0) effective.add(field);
    }
  });

  // A canary that a module ignores, or that fails another rule, proves nothing.
  test('was for the most part in use, and so reached a Secret or was refused', () => {
    expect(effective.size / open.length).toBeGreaterThan(0.6);
  });
});
