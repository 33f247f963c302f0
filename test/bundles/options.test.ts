import { synthCluster } from '../../lib/testing';
import {
  CHART,
  clusterObject,
  configMap,
  kustomizationOf,
  releaseOf,
  synthBundle,
  synthFolder,
  warningsOf,
} from '../support/bundles';
import { refusal } from '../support/output';

const RAW = { 'a.yaml': configMap('a') };
const withChart = (fields: any) => synthBundle({ ...fields, helm: { ...CHART, ...fields.helm } });
const both = (fields: object) => ({ install: fields, upgrade: fields });

describe('a release', () => {
  test("has Fleet's defaults", () => {
    const cluster = withChart({});
    expect(cluster.find('HelmRelease', 'shop', 'default').spec).toMatchObject({
      releaseName: 'shop',
      ...both({ disableWait: true, disableWaitForJobs: true }),
      driftDetection: { mode: 'warn' },
    });
    expect(JSON.stringify(releaseOf(cluster).postRenderers)).toContain('helm.sh/resource-policy');
    const [first] = releaseOf(withChart({ deleteCRDResources: true })).postRenderers[0].kustomize.patches;
    expect(first).toMatchObject({
      target: { kind: 'CustomResourceDefinition' },
      patch: expect.stringContaining('"false"'),
    });
  });

  test.each<[object, object]>([
    [{ helm: { releaseName: 'store' } }, { releaseName: 'store' }],
    [{ helm: { atomic: true } }, both({ remediation: { remediateLastFailure: true } })],
    [{ helm: { force: true } }, { upgrade: { force: true } }],
    [{ helm: { takeOwnership: false } }, { install: { disableTakeOwnership: true } }],
    [{ helm: { maxHistory: 7 } }, { maxHistory: 7 }],
    [{ helm: { maxHistory: 0 } }, { maxHistory: 2 }],
    [{ helm: { skipSchemaValidation: true } }, both({ disableSchemaValidation: true })],
    [{ paused: true }, { suspend: true }],
    [{ serviceAccount: 'deployer' }, { serviceAccountName: 'deployer' }],
    [
      { correctDrift: { enabled: true, force: true } },
      { driftDetection: { mode: 'enabled' }, upgrade: { force: true } },
    ],
    [{ flux: { helmRelease: { interval: '1h' } } }, { interval: '1h' }],
  ])('with %j has %j', (fields, spec) => {
    const cluster = withChart(fields);
    expect(releaseOf(cluster)).toMatchObject(spec);
    expect(releaseOf(withChart({}))).not.toMatchObject(spec);
    expect(warningsOf(cluster)).toBe('');
  });

  test('with a timeout has Helm wait, and for Jobs only on request', () => {
    const waits = (helm: object) => {
      const { timeout, install, upgrade } = releaseOf(withChart({ helm }));
      return [
        timeout,
        !install.disableWait,
        !upgrade.disableWait,
        !install.disableWaitForJobs,
        !upgrade.disableWaitForJobs,
      ];
    };
    expect(waits({ timeoutSeconds: 90 })).toEqual(['90s', true, true, false, false]);
    expect(waits({ timeoutSeconds: 90, waitForJobs: true })).toEqual(['90s', true, true, true, true]);
  });

  test('with forceSyncGeneration is asked to upgrade', () => {
    expect(withChart({ forceSyncGeneration: 3 }).find('HelmRelease', 'shop').metadata.annotations).toMatchObject({
      'reconcile.fluxcd.io/requestedAt': '3',
      'reconcile.fluxcd.io/forceAt': '3',
    });
  });

  test('has comparePatches as rules of drift detection', () => {
    const comparePatches = [
      { apiVersion: 'apps/v1', kind: 'Deploy*', jsonPointers: ['/spec/replicas'] },
      {
        apiVersion: 'v1',
        kind: 'Service',
        name: 'a.b',
        namespace: 'web',
        operations: [{ op: 'remove', path: '/spec/ports' }],
      },
      {
        apiVersion: 'batch/v1',
        kind: 'Job',
        name: 'once-.',
        operations: [{ op: 'ignore' }, { op: 'add', path: '/a' }],
      },
    ];
    const cluster = withChart({ diff: { comparePatches } });
    expect(releaseOf(cluster).driftDetection.ignore).toEqual([
      { paths: ['/spec/replicas'], target: { group: 'apps', kind: 'Deploy.*' } },
      { paths: ['/spec/ports'], target: { version: 'v1', kind: 'Service', name: 'a\\.b', namespace: 'web' } },
      { paths: [''], target: { group: 'batch', version: 'v1', kind: 'Job', name: '.*(once-.).*' } },
    ]);
    expect(warningsOf(cluster)).toContain(
      'comparePatches[2].operations[1]: Flux has no equivalent of the operation "add"',
    );
  });
});

describe('namespaces', () => {
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'r' } };
  const files = { ...RAW, 'b.yaml': configMap('b', {}, { namespace: 'own' }) };
  const places = (cluster: any) =>
    cluster
      .unit('bundle-shop')
      .objects.map(({ metadata }: any) => [metadata.name, metadata.namespace])
      .sort();

  test('defaultNamespace fills in, and namespace forces', () => {
    expect(places(synthBundle({ defaultNamespace: 'web' }, { ...files, 'r.yaml': role }))).toEqual([
      ['a', 'web'],
      ['b', 'own'],
      ['r', undefined],
    ]);
    expect(places(synthBundle({ defaultNamespace: 'web', namespace: 'one' }, files))).toEqual([
      ['a', 'one'],
      ['b', 'one'],
    ]);
    expect(refusal(() => synthBundle({ namespace: 'one' }, { 'r.yaml': role }))).toMatch(
      /namespace: forbids ClusterRole r.*\n.*use defaultNamespace/,
    );
  });

  test('have the labels and annotations of the bundle and of the matching customization alone', async () => {
    const bundle = {
      defaultNamespace: 'web',
      namespaceLabels: { 'pod-security.kubernetes.io/enforce': 'baseline' },
      namespaceAnnotations: { note: 'a b' },
      targetCustomizations: ['a', 'b'].map((clusterName) => ({
        clusterName,
        namespaceLabels: { [clusterName]: 'yes' },
      })),
      helm: CHART,
    };
    const { metadata } = (await synthFolder({ 'shop/fleet.yaml': bundle })).clusters.a.find('Namespace', 'web');
    expect(metadata).toMatchObject({ labels: { ...bundle.namespaceLabels, a: 'yes' }, annotations: { note: 'a b' } });
    expect(metadata.labels).not.toHaveProperty('b');
  });

  test('are left alone with createNamespace: false', () => {
    const fields = { defaultNamespace: 'web', createNamespace: false, namespaceLabels: { a: 'b' } };
    for (const cluster of [withChart(fields), synthBundle(fields, RAW)]) {
      expect(cluster.all('Namespace')).toEqual([]);
      expect(warningsOf(cluster)).toContain('namespaceLabels: has no effect on web');
    }
  });
});

describe("the bundle's Kustomization", () => {
  test('has its labels, account, timeout and pause', () => {
    const fields = {
      labels: { a: 'b' },
      annotations: { c: 'd' },
      serviceAccount: 'deployer',
      paused: true,
      helm: { timeoutSeconds: 90 },
    };
    expect(kustomizationOf(synthBundle(fields, RAW))).toMatchObject({
      metadata: { labels: { a: 'b' }, annotations: { c: 'd' } },
      spec: { serviceAccountName: 'deployer', suspend: true, timeout: '90s' },
    });
  });

  test('is suspended on a paused Cluster alone', async () => {
    const { clusters } = await synthFolder({ 'shop/fleet.yaml': '', 'shop/a.yaml': configMap('a') }, [
      clusterObject('a', {}, { paused: true }),
      clusterObject('b'),
    ]);
    expect(Object.values(clusters).map((cluster) => kustomizationOf(cluster).spec.suspend)).toEqual([true, undefined]);
  });

  const claim = { 'c.yaml': { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'c' } } };
  test.each<[string, object, any, boolean]>([
    ['manifests', {}, RAW, true],
    ['manifests with keepResources', { keepResources: true }, RAW, false],
    ['a claim', {}, claim, false],
    ['a claim with keepResources: false', { keepResources: false }, claim, true],
    ['a chart', { helm: CHART }, undefined, false],
    ['a chart with keepResources: false', { helm: CHART, keepResources: false }, undefined, true],
  ])('for %s always prunes, and says whether the objects go with it', (_, fields, files, goes) => {
    const { prune, deletionPolicy } = kustomizationOf(synthBundle(fields, files)).spec;
    expect([prune, deletionPolicy]).toEqual([true, goes ? undefined : 'Orphan']);
  });

  test('never prunes what asks Helm to keep it', () => {
    const kept = configMap('k', {}, { annotations: { 'helm.sh/resource-policy': 'keep' } });
    const { objects } = synthBundle({ keepResources: false }, { ...RAW, 'k.yaml': kept }).unit('bundle-shop');
    const safe = objects.filter(
      ({ metadata }) => metadata.annotations?.['kustomize.toolkit.fluxcd.io/prune'] === 'disabled',
    );
    expect(safe.map(({ metadata }) => metadata.name)).toEqual(['k']);
  });
});

test.each<[string, object, boolean?]>([
  ['deleteNamespace', { deleteNamespace: true }],
  ['ignore.conditions', { ignore: { conditions: [{ type: 'Ready' }] } }],
  ['downstreamResources', { downstreamResources: [{ kind: 'Secret', name: 'a' }] }],
  ['correctDrift.keepFailHistory', { correctDrift: { keepFailHistory: true } }],
  ['helm.disableDNS', { helm: { disableDNS: true } }],
  ['helm.disableDependencyUpdate', { helm: { disableDependencyUpdate: true } }],
  ['rolloutStrategy.maxNew', { rolloutStrategy: { maxNew: 5 } }],
  ['helm.takeOwnership', { helm: { takeOwnership: false } }, true],
  ['helm.values', { helm: { values: { a: 1 } } }, true],
  ['correctDrift.enabled', { correctDrift: { enabled: false } }, true],
  ['diff.comparePatches[0]', { diff: { comparePatches: [{ kind: 'ConfigMap', jsonPointers: ['/data'] }] } }, true],
])('%s, which Flux cannot carry out, warns by name', (name, fields, raw = false) => {
  expect(warningsOf(raw ? synthBundle(fields, RAW) : withChart(fields))).toContain(`bundles.shop.${name}: `);
});

describe('imageScans', () => {
  const scan = { image: 'r.example.com/shop', tagName: 'web' };

  test.each<[object | undefined, object]>([
    [undefined, { semver: { range: '*' } }],
    [{ semver: { range: '^1' }, alphabetical: { order: 'asc' } }, { semver: { range: '^1' } }],
    [{ alphabetical: {} }, { alphabetical: { order: 'asc' } }],
    [{ alphabetical: { order: 'DESC' } }, { alphabetical: { order: 'asc' } }],
    [{ alphabetical: { order: 'asc' } }, { alphabetical: { order: 'desc' } }],
  ])('with the policy %j picks by %j', (policy, result) => {
    const { spec } = withChart({ imageScans: [{ ...scan, policy }] }).find('ImagePolicy', 'shop-web', 'flux-system');
    expect(spec).toEqual({ imageRepositoryRef: { name: 'shop-web' }, policy: result });
  });

  test('are in a unit that the bundle does not wait for, and list their login', () => {
    const cluster = withChart({
      imageScans: [{ ...scan, secretRef: { name: 'login' }, suspend: true }, { tagName: 'skipped' }],
    });
    expect(cluster.all('ImageRepository').map(({ spec }) => spec)).toEqual([
      { image: scan.image, interval: '15m', secretRef: { name: 'login' }, suspend: true },
    ]);
    expect(cluster.unit('bundle-shop-images').objects).toHaveLength(2);
    expect(cluster.unit('bundle-shop').dependsOn).not.toContain('bundle-shop-images');
    expect(cluster.inventory.secrets).toMatchObject([{ namespace: 'flux-system', name: 'login' }]);
  });

  test.each([
    ['r.example.com:5000/shop:1.2', 'r.example.com:5000/shop'],
    ['r.example.com:5000/shop', 'r.example.com:5000/shop'],
    ['nginx:latest', 'nginx'],
  ])('of %s watch %s, since Flux takes no tag', (image, repository) => {
    expect(withChart({ imageScans: [{ ...scan, image }] }).find('ImageRepository', 'shop-web').spec).toMatchObject({
      image: repository,
    });
  });
});

describe('dependsOn', () => {
  const chart = (name: string, fields: object = {}) => ({ helm: { ...CHART, chart: name }, ...fields });
  const synth = (bundles: any, modules: any = undefined) => synthCluster({ bundles, modules });
  const INGRESS = { ingress: { baseDomain: 'example.com', nginx: { type: 'single', tls: { provider: 'none' } } } };
  const waitsOf = (cluster: any) =>
    cluster
      .unit('bundle-shop')
      .dependsOn.filter((name: string) => name !== 'namespaces')
      .sort();

  test.each([
    [{ name: 'db' }, ['bundle-db']],
    [{ selector: { matchLabels: { tier: 'data' } } }, ['bundle-cache', 'bundle-db']],
    [{ name: 'db', selector: { matchLabels: { tier: 'data' } } }, ['bundle-db']],
    [{ selector: { matchLabels: { 'fleet.cattle.io/bundle-name': 'cache' } } }, ['bundle-cache']],
  ])('%j has manifests wait for %j, whose Helm then waits', (dependency, units) => {
    const data = { labels: { tier: 'data' } };
    const cluster = synthBundle({ dependsOn: [dependency] }, RAW, {
      bundles: { db: chart('db', data), cache: chart('cache', data) },
    });
    expect(waitsOf(cluster)).toEqual(units);
    const waiting = cluster.all('HelmRelease').filter(({ spec }: any) => !spec.install.disableWait);
    expect(waiting.map(({ metadata }) => `bundle-${metadata.name}`).sort()).toEqual(units);
  });

  test("names a module's unit", () => {
    expect(waitsOf(synth({ shop: chart('shop', { dependsOn: [{ name: 'cert-manager' }] }) }, INGRESS))).toContain(
      'cert-manager',
    );
  });

  test.each<[string, object, RegExp]>([
    [
      'a missing name',
      { db: chart('db'), shop: chart('shop', { dependsOn: [{ name: 'bd' }] }) },
      /dependsOn\[0\]: names "bd"/,
    ],
    [
      'a bundle for other clusters',
      {
        db: chart('db', { overrideTargets: [{ clusterName: 'x' }] }),
        shop: chart('shop', { dependsOn: [{ name: 'db' }] }),
      },
      /names "db"/,
    ],
    [
      'a selector with no match',
      { shop: chart('shop', { dependsOn: [{ selector: { matchLabels: { a: 'b' } } }] }) },
      /selects no bundle/,
    ],
    [
      'a cycle',
      { db: chart('db', { dependsOn: [{ name: 'shop' }] }), shop: chart('shop', { dependsOn: [{ name: 'db' }] }) },
      /bundle-db.*bundle-shop|bundle-shop.*bundle-db/,
    ],
    [
      'a selector for the bundle itself',
      { shop: chart('shop', { dependsOn: [{ selector: {} }] }) },
      /bundle-shop.*bundle-shop/,
    ],
  ])('%s is refused', (_, bundles, message) => {
    expect(refusal(() => synth(bundles))).toMatch(message);
  });

  test('on a bundle that is empty on this cluster is met', () => {
    const cluster = synth({ db: { constructs: () => {} }, shop: chart('shop', { dependsOn: [{ name: 'db' }] }) });
    const units = cluster.inventory.units.map(({ name }) => name);
    expect(waitsOf(cluster).filter((name: string) => !units.includes(name))).toEqual([]);
  });

  test('a state other than Ready warns', () => {
    const cluster = synth({
      db: chart('db'),
      shop: chart('shop', { dependsOn: [{ name: 'db', acceptedStates: ['Modified'] }] }),
    });
    expect(warningsOf(cluster)).toContain('dependsOn[0].acceptedStates: Flux has no equivalent');
  });

  test('is not needed for a CRD that we install, and an unknown CRD is no error', () => {
    const custom = (apiVersion: string, kind: string) => ({ 'a.yaml': { apiVersion, kind, metadata: { name: 'a' } } });
    expect(waitsOf(synthBundle({}, custom('cert-manager.io/v1', 'Issuer'), { modules: INGRESS as any }))).toContain(
      'cert-manager',
    );
    const unknown = synthBundle({}, custom('example.com/v1', 'Thing'));
    expect([waitsOf(unknown), warningsOf(unknown)]).toEqual([[], '']);
  });
});
