import { Testing } from 'cdk8s';
import { Fleet, FleetApp, type FleetProps, type LayerProps, Unit } from '../../lib';
import { FLAGS_VARIABLE } from '../../lib/delivery/fleet-app-props';
import { synthApp, synthOne } from '../../lib/testing';
import { filesIn, folderWith } from '../support/folders';
import { refusal, synthTo } from '../support/output';

const kyverno = (more: object): LayerProps => ({ modules: { policy: { kyverno: more } } });

const FLEET: FleetProps = {
  defaults: {
    common: { nodeSelector: { pool: 'infra' } },
    modules: {
      policy: {
        type: 'kyverno',
        kyverno: {
          validationFailureAction: 'Audit',
          installDefaultPolicies: true,
          additionalExcludedNamespaces: ['ci', 'legacy'],
          values: { customLabels: { team: 'platform' } },
        },
      },
    },
  },
  groups: [
    {
      name: 'prod',
      selector: { matchLabels: { env: 'prod' } },
      props: kyverno({ validationFailureAction: 'Enforce' }),
    },
    {
      name: 'named',
      selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] },
      props: ({ name, labels }) => kyverno({ additionalExcludedNamespaces: [`${name}-${labels.env}`] }),
    },
  ],
  clusters: [
    { name: 'east', labels: { env: 'prod' } },
    { name: 'west', labels: { env: 'prod' }, props: kyverno({ validationFailureAction: 'Audit' }) },
    { name: 'lab' },
  ],
};

const one = (name: string, props: Partial<FleetProps> = {}) =>
  synthOne(name, (app) => new Fleet(app, 'fleet', { ...FLEET, ...props }));
const lab = (props: LayerProps) => one('lab', { clusters: [...FLEET.clusters.slice(0, 2), { name: 'lab', props }] });

test("a group wins over the defaults, and a cluster's own props over both", () => {
  const actions = ['lab', 'east', 'west'].map((name) => one(name).values('kyverno-policies').validationFailureAction);
  expect(actions).toEqual(['Audit', 'Enforce', 'Audit']);
});

test('a computed list replaces the one below it', () => {
  expect(one('east').values('kyverno-policies').vpolExclude).toEqual({
    excludeNamespaces: ['east-prod', 'flux-system', 'kube-system', 'kyverno'],
  });
});

test('maps merge, and null takes a key away', () => {
  expect(lab({ common: { nodeSelector: { disk: 'ssd' } } }).values('kyverno').global).toEqual({
    nodeSelector: { pool: 'infra', disk: 'ssd' },
  });
  expect(lab({ common: { nodeSelector: { pool: null, disk: 'ssd' } } }).values('kyverno').global).toEqual({
    nodeSelector: { disk: 'ssd' },
  });
});

test('null in chart values reaches Helm', () => {
  const cluster = lab(kyverno({ values: { customLabels: { team: null } } }));
  expect(cluster.values('kyverno').customLabels).toEqual({ team: null });
});

test.each([[null], [{ type: 'none' as const }]])('%j switches a module off', (policy) => {
  expect(lab({ modules: { policy } }).objects).toEqual([]);
});

test('a reference replaces a literal secret, and a literal merges with one', () => {
  const auth = (credentials: object): LayerProps => ({ services: { auth: { type: 'basicAuth', credentials } } });
  const fields = (props: LayerProps) =>
    new Fleet(new FleetApp(), 'fleet', {
      defaults: auth({ username: 'ann', password: 'hush' }),
      clusters: [{ name: 'a', props }],
    })
      .explain('a', 'services.auth.credentials')
      .map(({ field, layer, value }) => `${field.split('.').at(-1)} ${layer} ${value}`);
  expect(fields(auth({ name: 'mine' }))).toEqual(['name own props <secret>']);
  expect(fields(auth({ password: 'other' }))).toEqual(['password own props <secret>', 'username defaults <secret>']);
});

test('an error names the layer that set the value, once for all clusters', () => {
  const clusters = Array.from({ length: 200 }, (_, index) => ({ name: `c${index}`, labels: { env: 'prod' } }));
  const groups = [{ name: 'prod', selector: {}, props: kyverno({ validationFailureAction: 'Block' }) }];
  const lines = refusal(() => synthApp((app) => new Fleet(app, 'fleet', { ...FLEET, clusters, groups }))).split('\n');
  expect(lines.filter((line) => line.startsWith('error'))).toEqual([
    expect.stringMatching(/^error: 200 clusters .*: group prod: modules\.policy\.kyverno\.validationFailureAction: /),
  ]);
});

test('a required field that a layer took away is laid at its door', () => {
  expect(refusal(() => lab(kyverno({ installDefaultPolicies: null })))).toContain(
    'own props: modules.policy.kyverno.installDefaultPolicies',
  );
});

test('a wrong value that a later layer replaces is no error', () => {
  const defaults = { modules: { policy: { type: 'opa' } } } as never;
  const clusters = [{ name: 'lab', props: { modules: { policy: { type: 'none' as const } } } }];
  expect(one('lab', { defaults, clusters, groups: [] }).diagnostics).toEqual([]);
});

test("a slip in the fleet's own props is named, and a group that selects nothing warns", () => {
  expect(refusal(() => one('lab', { default: {} } as never))).toContain('did you mean "defaults"');
  const groups = [{ name: 'edge', selector: { matchLabels: { env: 'edge' } }, props: {} }];
  expect(one('lab', { groups }).warnings).toMatchObject([{ message: expect.stringContaining('selects no cluster') }]);
});

test('explain says which layer gave a value, and over which', () => {
  const out = folderWith();
  const field = 'modules.policy.kyverno.validationFailureAction';
  process.env[FLAGS_VARIABLE] = JSON.stringify({ explain: { cluster: 'west', field } });
  const { stdout } = synthTo(out, (app) => new Fleet(app, 'fleet', FLEET));
  delete process.env[FLAGS_VARIABLE];
  expect(stdout).toBe(`${field}: "Audit" (own props, over defaults and group prod)\n`);
  expect(filesIn(out)).toEqual({});
});

test("extend adds a team's own constructs to each cluster", () => {
  const cluster = one('east', {
    extend: (chart, { name }) =>
      void new Unit(chart, 'own').add({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name, namespace: 'default' },
      }),
  });
  expect(cluster.unit('own').objects).toMatchObject([{ metadata: { name: 'east' } }]);
});

test('in a stock app a fleet is one chart per cluster', () => {
  const app = Testing.app();
  new Fleet(app, 'fleet', FLEET);
  expect(app.charts.map((chart) => chart.node.id).sort()).toEqual(['east', 'lab', 'west']);
});
