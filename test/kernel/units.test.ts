import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import fc from 'fast-check';
import { Release, type ReleaseProps, Unit } from '../../lib';
import { synthConstruct } from '../../lib/testing';
import { refusal } from '../support/output';

const chart = { repository: 'https://charts.example.com', name: 'app', version: '1.2.3' };
const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one', namespace: 'apps' } };
const configMap = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'default' } });

function release(scope: Construct, name: string, props: Partial<ReleaseProps> = {}, unitProps = {}) {
  return new Release(new Unit(scope, name, unitProps), name, { namespace: 'apps', chart, renders: {}, ...props });
}

describe('the order of units', () => {
  test('an object waits for its CRD and its namespace, whichever is built first', () => {
    const cluster = synthConstruct((scope) => {
      new Unit(scope, 'a-widgets').add(widget);
      release(scope, 'operator', { provides: ['example.com'] });
    });
    expect(cluster.unit('a-widgets').dependsOn).toEqual(['namespaces', 'operator']);
    expect(cluster.inventory.units.map(({ name }) => name)).toEqual(['namespaces', 'operator', 'a-widgets']);
  });

  test('a release waits for the CRDs of what its chart renders', () => {
    const cluster = synthConstruct((scope) => {
      release(scope, 'app', { needs: ['example.com'] });
      release(scope, 'operator', { provides: ['example.com/Widget'] });
    });
    expect(cluster.unit('app').dependsOn).toContain('operator');
  });

  test('an object beside the release that brings its CRD is refused', () => {
    const message = refusal(() =>
      synthConstruct((scope) => {
        const unit = new Unit(scope, 'operator').add(widget);
        new Release(unit, 'operator', { namespace: 'apps', chart, provides: ['example.com'] });
      }),
    );
    expect(message).toContain('holds a Widget beside what brings its CRD');
  });

  test('storage goes before claims, and the network before both', () => {
    const cluster = synthConstruct((scope) => {
      release(scope, 'database', {}, { claimsStorage: true });
      release(scope, 'disks', {}, { providesStorage: true });
      release(scope, 'pods', {}, { network: true });
    });
    expect(cluster.unit('database').dependsOn).toEqual(['disks', 'namespaces', 'pods']);
    expect(cluster.unit('disks').dependsOn).toEqual(['namespaces', 'pods']);
    expect(cluster.unit('pods').dependsOn).toEqual(['namespaces']);
  });

  test('a cycle and a missing dependency are errors that name the units', () => {
    const pair = (wanted: string) => () =>
      synthConstruct((scope) => {
        new Unit(scope, 'front', { dependsOn: ['back'] }).add(configMap('a'));
        new Unit(scope, 'back', { dependsOn: [wanted] }).add(configMap('b'));
      });
    expect(refusal(pair('front'))).toContain('back -> front -> back');
    expect(refusal(pair('frnt'))).toMatch(/depends on "frnt".*\n.*did you mean "front"/);
  });

  test('preferences never make a cycle, and every unit follows those that it waits for', () => {
    const flags = fc.record({
      after: fc.array(fc.nat(7).map((index) => `u${index}`)),
      providesStorage: fc.boolean(),
      claimsStorage: fc.boolean(),
      admits: fc.constantFrom(undefined, ['*']),
    });
    fc.assert(
      fc.property(fc.array(flags, { maxLength: 8 }), (all) => {
        const { units } = synthConstruct((scope) => {
          for (const [index, props] of all.entries()) new Unit(scope, `u${index}`, props).add(configMap(`c${index}`));
        }).inventory;
        const names = units.map(({ name }) => name);
        expect(names).toHaveLength(all.length);
        for (const [index, unit] of units.entries()) {
          expect(names.slice(0, index)).toEqual(expect.arrayContaining([...unit.dependsOn]));
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('ownership', () => {
  test('one object in two units is an error that names both', () => {
    const message = refusal(() =>
      synthConstruct((scope) => {
        new Unit(scope, 'first').add(configMap('same'));
        new Unit(scope, 'second').add(configMap('same'));
      }),
    );
    expect(message).toContain('ConfigMap default/same is in unit second and also in unit first');
  });

  test('two releases cannot bring the same CRDs', () => {
    const build = (scope: Construct) => ['a', 'b'].map((name) => release(scope, name, { provides: ['example.com'] }));
    expect(refusal(() => synthConstruct(build))).toContain('the API example.com');
  });

  test.each(['../up', 'Big', 'flux-system'])('%s cannot name a unit', (name) => {
    expect(refusal(() => synthConstruct((scope) => new Unit(scope, name)))).toContain(`the unit name "${name}"`);
  });
});

describe('a release', () => {
  test('has a name, a timeout and retries, which Flux would not give it', () => {
    expect(synthConstruct((scope) => release(scope, 'app')).find('HelmRelease', 'app').spec).toMatchObject({
      releaseName: 'app',
      timeout: '10m',
      install: { remediation: { retries: -1 } },
      upgrade: { remediation: { retries: -1 } },
    });
  });

  test('lets extra values win, and keeps null, false, 0 and the empty string', () => {
    const values = { a: { b: 1, c: 1, d: 1, e: 1, kept: 1 } };
    const overrides = { values: { a: { b: null, c: false, d: 0, e: '' } } };
    const cluster = synthConstruct((scope) => release(scope, 'app', { values, overrides }));
    expect(cluster.values('app')).toEqual({ a: { b: null, c: false, d: 0, e: '', kept: 1 } });
  });

  test('merges a chart override part by part, and warns of another major', () => {
    const cluster = synthConstruct((scope) => release(scope, 'app', { overrides: { chart: { version: '2.0.0' } } }));
    expect(cluster.inventory.releases[0]).toMatchObject({
      repository: chart.repository,
      chart: 'app',
      version: '2.0.0',
    });
    expect(cluster.warnings.map(({ message }) => message)).toEqual([expect.stringContaining('1.2.3, not 2.0.0')]);
  });

  test.each([
    ['holds data', {}, { holdsData: 'the orders' }],
    ['templates CRDs', { templatesCrds: true }, {}],
    ['is the network', {}, { network: true }],
  ])('that %s is left running when its unit goes', (_, props, unitProps) => {
    const cluster = synthConstruct((scope) => [
      release(scope, 'app', props, { foreign: false, ...unitProps }),
      release(scope, 'plain', {}, { foreign: false }),
    ]);
    expect(cluster.files.get('test/flux/app.yaml')).toContain('deletionPolicy: Orphan');
    expect(cluster.files.get('test/flux/plain.yaml')).not.toContain('deletionPolicy');
  });

  test("takes cdk8s's escape hatches", () => {
    const cluster = synthConstruct((scope) => {
      ApiObject.of(release(scope, 'app', { values: { gone: null } })).addJsonPatch(
        JsonPatch.add('/spec/suspend', true),
      );
    });
    expect(cluster.find('HelmRelease', 'app').spec).toMatchObject({ suspend: true, values: { gone: null } });
  });
});

test("a user's own construct outside any unit is delivered too", () => {
  const cluster = synthConstruct((scope) => new ApiObject(scope, 'own', { ...configMap('own'), options: { a: 'b' } }));
  expect(cluster.unit('custom').objects).toEqual([{ ...configMap('own'), options: { a: 'b' } }]);
});
