import { type ClusterChartProps, Release, Unit } from '../../lib';
import { applyOurRenderer } from '../../lib/review/protection-patches';
import { synthCluster, synthConstruct } from '../../lib/testing';
import { synthBundle } from '../support/bundles';
import { OBJECTS, STORE } from '../support/commits';
import { refusal } from '../support/output';

const isMarked = (object: any) =>
  object.metadata.annotations?.['kustomize.toolkit.fluxcd.io/prune'] === 'disabled' ||
  object.metadata.annotations?.['helm.sh/resource-policy'] === 'keep';
const certificate = {
  apiVersion: 'cert-manager.io/v1',
  kind: 'Certificate',
  metadata: { name: 'x', namespace: 'web' },
};
const ALL = { ...Object.fromEntries(Object.entries(OBJECTS).map(([type, make]) => [type, make(type)])), certificate };

describe.each(['as manifests', 'inside a chart'])('objects %s', (place) => {
  function protectedOf(common: ClusterChartProps['common'] = {}, unitProps = {}): Record<string, any> {
    const cluster = synthCluster({ common, apis: ['db.example.com', 'cert-manager.io'] }, (scope) => {
      const unit = new Unit(scope, 'app', unitProps);
      if (place === 'as manifests') return unit.add(...Object.values(ALL));
      return new Release(unit, 'app', { namespace: 'web', chart: STORE });
    });
    const final =
      place === 'as manifests'
        ? cluster.unit('app').objects
        : applyOurRenderer(Object.values(ALL), cluster.find('HelmRelease', 'app').spec.postRenderers.at(-1));
    const finalOf = ({ kind, metadata }: any) =>
      final.find((one) => one.kind === kind && one.metadata.name === metadata.name);
    return Object.fromEntries(Object.entries(ALL).map(([type, object]) => [type, finalOf(object)]));
  }
  const marked = (...args: Parameters<typeof protectedOf>) =>
    Object.entries(protectedOf(...args)).flatMap(([type, object]) => (isMarked(object) ? type : []));

  test('are protected by their kind, or by their annotation', () => {
    expect(marked()).toEqual(['claim', 'pinned', 'database', 'crd', 'namespace']);
  });

  test('keep the PVCs of a StatefulSet, unless it is unprotected', () => {
    const policy = (common = {}) => protectedOf(common).server.spec.persistentVolumeClaimRetentionPolicy.whenDeleted;
    expect(policy()).toBe('Retain');
    expect(policy({ dataProtection: { unprotect: [{ kind: 'StatefulSet' }] } })).toBe('Delete');
  });

  test('follow the rules, of which the narrower wins', () => {
    const dataProtection = {
      protect: [{ kind: 'RoleBinding' }, { kind: 'PersistentVolumeClaim', name: 'claim' }],
      unprotect: [
        { kind: 'Database', group: 'db.example.com' },
        { kind: 'PersistentVolumeClaim' },
        { kind: 'ConfigMap' },
      ],
    };
    expect(marked({ dataProtection })).toEqual(['binding', 'claim', 'pinned', 'crd', 'namespace']);
  });

  test('of a unit that holds no data keep the protection of PVCs, CRDs and namespaces', () => {
    expect(marked({}, { holdsData: false })).toEqual(['claim', 'pinned', 'crd', 'namespace']);
  });
});

test('a mark that is neither "true" nor "false" is refused', () => {
  const object = { ...OBJECTS.claim('c'), metadata: { name: 'c', annotations: { 'flotilla/protect': 'no' } } };
  expect(refusal(() => synthBundle({}, { 'c.yaml': object }))).toContain('must be "true" or "false"');
});

test('what a unit that is left running needs is protected too, wherever it is', () => {
  const server = OBJECTS.server('db');
  server.spec.template.spec.containers[0].envFrom = [{ configMapRef: { name: 'needed' } }];
  const cluster = synthConstruct((scope) => [
    new Unit(scope, 'db').add(server),
    new Unit(scope, 'settings').add(OBJECTS.settings('needed'), OBJECTS.settings('other')),
  ]);
  expect(['needed', 'other'].map((name) => isMarked(cluster.find('ConfigMap', name)))).toEqual([true, false]);
});

test("Flux's force replaces every object but the protected ones", () => {
  const cluster = synthConstruct((scope) =>
    new Unit(scope, 'app', { kustomization: { force: true } }).add(OBJECTS.claim('c'), OBJECTS.settings('s')),
  );
  expect(cluster.files.get('test/flux/app.yaml')).not.toContain('force');
  const documents = String(cluster.files.get('test/units/app/manifests.yaml')).split('---');
  expect(documents.filter((text) => text.includes('/force: enabled')).join()).toMatch(/^(?!.*Claim).*kind: ConfigMap/s);
});

test('a unit can leave its charts as they are', () => {
  const cluster = synthConstruct((scope) => {
    for (const insideCharts of [true, false]) {
      const name = insideCharts ? 'marked' : 'plain';
      new Release(new Unit(scope, name, { dataProtection: { insideCharts } }), name, {
        namespace: 'web',
        chart: STORE,
      });
    }
  });
  expect(cluster.all('HelmRelease').map(({ spec }) => spec.postRenderers?.length)).toEqual([1, undefined]);
});
