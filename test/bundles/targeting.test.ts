import fc from 'fast-check';
import { Fleet } from '../../lib';
import { customizationsFor, matches } from '../../lib/bundles/targeting';
import { selects } from '../../lib/kernel/selectors';
import { synthApp } from '../../lib/testing';
import {
  bundlesOf,
  CHART,
  clusterObject,
  configMap,
  fleetObject,
  gitRepo,
  synthBundle,
  synthFolder,
  warningsOf,
} from '../support/bundles';
import { refusal } from '../support/output';

const env = (value: string) => ({ clusterSelector: { matchLabels: { env: value } } });
const ALL = { clusterSelector: {} };
const OBJECTS = [
  clusterObject('a', { env: 'prod' }),
  clusterObject('b', { env: 'dev' }),
  fleetObject('ClusterGroup', 'eu', { selector: env('prod').clusterSelector }, { labels: { tier: 'gold' } }),
  fleetObject('ClusterGroup', 'big', { selector: env('prod').clusterSelector }),
];
const named = (name: string, target: object) => ({ name, helm: { values: { [name]: true, last: name } }, ...target });
const x = (target: object) => named('X', target);
const y = (target: object) => named('Y', target);
const custom = (...targetCustomizations: object[]) => ({ targetCustomizations });
const every = (...list: object[]) => ({ ...custom(...list), targetCustomizationMode: 'AllMatches' });
const GOLD = { matchLabels: { tier: 'gold' } };
const NOT_GOLD = { matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['gold'] }] };

/** The customizations that each cluster gets, the last one last. */
async function outcome(fields: object, objects: object[]) {
  const { clusters } = await synthFolder({ 'shop/fleet.yaml': { helm: CHART, ...fields } }, objects);
  return Object.values(clusters).map((cluster) => {
    const [release]: any[] = cluster.all('HelmRelease');
    const { last = 'root', ...applied } = release?.spec.values ?? {};
    return release ? [...Object.keys(applied).filter((name) => name !== last), last].join(' then ') : 'nothing';
  });
}

describe('with a {env: prod} in the groups eu {tier: gold} and big, and b {env: dev} in none', () => {
  test.each<[string, object, string, string, object[]?]>([
    ['a target with only a name', custom(x({})), 'root', 'root'],
    ['the first match', custom(x(ALL), y(env('prod'))), 'X', 'X'],
    ['all matches', every(x(ALL), y(env('prod'))), 'X then Y', 'X'],
    ['an empty group selector', custom(x({ clusterGroupSelector: {} })), 'X', 'X'],
    ['matchLabels: null', custom(x({ clusterSelector: { matchLabels: null } })), 'X', 'X'],
    ['clusterSelector: null', custom(x({ clusterSelector: null })), 'root', 'root'],
    [
      'tests that hold for different groups',
      custom(x({ clusterGroup: 'big', clusterGroupSelector: GOLD })),
      'root',
      'root',
    ],
    ['tests that hold for one group', custom(x({ clusterGroup: 'eu', clusterGroupSelector: GOLD })), 'X', 'root'],
    ['NotIn on groups', custom(x({ clusterGroupSelector: NOT_GOLD })), 'X', 'X'],
    ['a name and a selector that disagree', custom(x({ clusterName: 'a', ...env('dev') })), 'root', 'root'],
    ['a later doNotDeploy', custom(x(env('prod')), y({ ...ALL, doNotDeploy: true })), 'X', 'nothing'],
    ['any doNotDeploy of all matches', every(x(env('prod')), y({ ...ALL, doNotDeploy: true })), 'nothing', 'nothing'],
    ['a customization outside the targets', custom(x(env('dev'))), 'root', 'nothing', [env('prod')]],
    [
      'a target and a customization by two groups',
      custom(x({ clusterGroup: 'big' })),
      'X',
      'nothing',
      [{ clusterGroup: 'eu' }],
    ],
    ['overrideTargets that widen', { overrideTargets: [{ clusterName: 'b' }] }, 'nothing', 'root', [env('prod')]],
    ['top-level targets', { targets: [{ clusterName: 'a' }] }, 'root', 'root'],
    ['targets before customizations', { targets: [y({ clusterName: 'a' })], ...custom(x(ALL)) }, 'Y', 'X'],
    ['a GitRepo with no targets', {}, 'nothing', 'nothing', []],
    ['empty overrideTargets', { overrideTargets: [], ...custom(x(env('dev'))) }, 'nothing', 'X'],
    ['empty overrideTargets alone', { overrideTargets: [] }, 'nothing', 'nothing'],
  ])('%s', async (_, fields, a, b, targets = [ALL]) => {
    expect(await outcome(fields, [...OBJECTS, gitRepo({ targets })])).toEqual([a, b]);
  });

  test('with no GitRepo, a bundle goes to every cluster', async () => {
    expect(await outcome(custom(x(env('dev'))), OBJECTS)).toEqual(['root', 'X']);
  });

  test.each([
    [{ selector: {} }, {}, 'root'],
    [{}, {}, 'nothing'],
    [{ selector: {} }, { namespace: 'other' }, 'nothing'],
  ])('a group "default" with %j and %j gives %s to a GitRepo with no targets', async (spec, metadata, result) => {
    const objects = [
      clusterObject('a', {}, undefined, { namespace: 'fleet-default' }),
      fleetObject('ClusterGroup', 'default', spec, metadata),
      gitRepo({ targets: undefined }),
    ];
    expect(await outcome({}, objects)).toEqual([result]);
  });
});

test('a GitRepo reaches only the clusters of its namespace', async () => {
  const objects = ['fleet-default', 'fleet-local'].map((namespace) => clusterObject(namespace, {}, {}, { namespace }));
  expect(await outcome({}, [...objects, gitRepo({}, { namespace: 'fleet-local' })])).toEqual(['nothing', 'root']);
});

test('clusterName matches a display name, and warns when it matches nothing', async () => {
  const { clusters, warnings } = await synthFolder(
    {
      'shop/fleet.yaml': { overrideTargets: [{ clusterName: 'edge' }, { clusterName: 'egde' }] },
      'shop/a.yaml': configMap('a'),
    },
    [clusterObject('c-x7', { 'management.cattle.io/cluster-display-name': 'edge' }), clusterObject('other')],
  );
  expect(Object.values(clusters).map(bundlesOf)).toEqual([['shop'], []]);
  expect(warnings).toMatch(
    /^warning: \S+fleet.yaml:3: overrideTargets\[1\].clusterName: no cluster is named "egde"\n.*"edge"\?$/,
  );
});

test('a target with no test warns, and an invalid selector is refused', () => {
  expect(warningsOf(synthBundle({ helm: CHART, targetCustomizations: [{ name: 'x' }] }))).toContain(
    'matches no cluster',
  );
  const refused = (requirement: any) =>
    refusal(() =>
      synthBundle({ helm: CHART, overrideTargets: [{ clusterSelector: { matchExpressions: [requirement] } }] }),
    );
  expect(refused({ key: 'a', operator: 'In' })).toContain('must not be empty for In');
  expect(refused({ key: 'a', operator: 'Exists', values: ['b'] })).toContain('must be empty for Exists');
  expect(refused({ key: 'a', operator: 'Equals' })).toContain('operator');
  expect(refused({ key: 'a b', operator: 'Exists' })).toContain('is not a key that Kubernetes takes');
  expect(refused({ key: 'a', operator: 'NotIn', values: ['prod, dev'] })).toContain('values[0]: must be at most 63');
});

test("a Fleet's groups are the bundles' groups", () => {
  const clusters = synthApp((app) => {
    new Fleet(app, 'fleet', {
      clusters: [{ name: 'a', labels: { env: 'prod' } }, { name: 'b' }],
      groups: [{ name: 'eu', selector: env('prod').clusterSelector }],
      bundles: { shop: { helm: CHART, overrideTargets: [{ clusterGroup: 'eu' }] } },
    });
  });
  expect(clusters.map(bundlesOf)).toEqual([['shop'], []]);
});

describe('for any labels and selectors', () => {
  const RUNS = { seed: 6, numRuns: 400 };
  const key = fc.constantFrom('env', 'tier', 'constructor', 'toString');
  const value = fc.constantFrom('a', 'b', '');
  const labels = fc.dictionary(key, value, { noNullPrototype: true });
  const values = fc.array(value, { minLength: 1, maxLength: 2 });
  const requirement = fc.oneof(
    fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const some = { requiredKeys: [] };
  const selector = fc.record({ matchLabels: labels, matchExpressions: fc.array(requirement, { maxLength: 2 }) }, some);
  const group = fc.constantFrom('eu', 'big');
  const target = fc.record(
    {
      clusterName: fc.constantFrom('a', 'b'),
      clusterSelector: selector,
      clusterGroup: group,
      clusterGroupSelector: selector,
    },
    some,
  );
  const cluster = fc.record({ name: fc.constantFrom('a', 'b'), labels, groups: fc.dictionary(group, labels) });

  test('a selector holds when each of its parts does', () => {
    fc.assert(
      fc.property(selector, labels, (given: any, own) => {
        const has = new Map(Object.entries(own));
        const holds = ({ key, operator, values }: any) =>
          ({
            In: values?.includes(has.get(key)),
            NotIn: !values?.includes(has.get(key)),
            Exists: has.has(key),
            DoesNotExist: !has.has(key),
          })[operator as 'In'];
        const pairs = Object.entries(given.matchLabels ?? {}).map(([key, one]) => ({
          key,
          operator: 'In',
          values: [one],
        }));
        expect(selects(given, own)).toBe([...pairs, ...(given.matchExpressions ?? [])].every(holds));
      }),
      RUNS,
    );
  });

  test('a cluster in several groups matches if it would in one of them alone', () => {
    fc.assert(
      fc.property(target, cluster, (given: any, one) => {
        fc.pre(Object.keys(one.groups).length > 0);
        const alone = Object.entries(one.groups).map(([name, own]) =>
          matches(given, { ...one, groups: { [name]: own } }),
        );
        expect(matches(given, one)).toBe(alone.includes(true));
      }),
      RUNS,
    );
  });

  test('customizations add no cluster, and the first match starts all matches', () => {
    const targets = fc.array(target, { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(targets, targets, cluster, (overrideTargets: any, targetCustomizations: any, one) => {
        const spec = { overrideTargets, targetCustomizations };
        const all = customizationsFor({ ...spec, targetCustomizationMode: 'AllMatches' }, one);
        expect(all !== undefined).toBe(customizationsFor({ overrideTargets }, one) !== undefined);
        expect(customizationsFor(spec, one)).toEqual(all?.slice(0, 1));
      }),
      RUNS,
    );
  });
});
