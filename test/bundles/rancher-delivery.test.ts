import { createHash } from 'node:crypto';
import { A_AND_B, CHART, clusterObject, configMap, fleetObject, synthFolder } from '../support/bundles';
import { RANCHER } from '../support/rancher';

const deliver = (files: any, objects = A_AND_B) => synthFolder(files, objects, RANCHER);

const NATIVE = {
  labels: { team: 'web' },
  annotations: { note: 'a' },
  defaultNamespace: 'web',
  namespaceLabels: { a: 'b' },
  namespaceAnnotations: { c: 'd' },
  deleteNamespace: true,
  deleteCRDResources: true,
  serviceAccount: 'deployer',
  keepResources: true,
  forceSyncGeneration: 2,
  paused: true,
  rolloutStrategy: {
    maxUnavailable: '10%',
    maxNew: 5,
    partitions: [{ name: 'canary', clusterName: 'b' }, { clusterSelector: {} }],
  },
  correctDrift: { enabled: true, force: true, keepFailHistory: true },
  diff: {
    comparePatches: [
      { apiVersion: 'v1', kind: 'Service', name: 'a', operations: [{ op: 'add', path: '/a', value: 'b' }] },
    ],
  },
  ignore: { conditions: [{ type: 'Ready', status: 'False' }] },
  downstreamResources: [{ kind: 'Secret', name: 'a' }],
  imageScans: [{ image: 'r.example.com/shop', tagName: 'web', policy: { alphabetical: { order: 'asc' } } }],
};
const HELM = {
  releaseName: 'store',
  timeoutSeconds: 90,
  waitForJobs: true,
  atomic: true,
  force: true,
  takeOwnership: true,
  maxHistory: 7,
  disableDNS: true,
  skipSchemaValidation: true,
  disableDependencyUpdate: true,
  disablePreProcess: true,
};
const WITH_CHART = {
  ...CHART,
  ...HELM,
  values: { a: '${KEY}' },
  valuesFrom: [{ secretKeyRef: { name: 's', namespace: 'other', key: 'k' } }],
};

describe('delivered by Rancher Fleet', () => {
  test.each([
    ['a chart', WITH_CHART, {}],
    ['manifests', HELM, { 'shop/a.yaml': configMap('a') }],
  ])('a bundle of %s keeps its native fields', async (_, helm, files) => {
    const { documents, warnings } = await deliver({ 'shop/fleet.yaml': { ...NATIVE, helm }, ...files });
    const { name, dependsOn, overrideTargets, ...kept } = documents('bundles/bundle-shop/fleet.yaml')[0];
    expect(kept).toEqual({ ...NATIVE, helm });
    expect(warnings).toBe('');
  });

  test("a bundle that sets no option gets Fleet's defaults, not those of our own releases", async () => {
    const { documents } = await deliver({
      'shop/fleet.yaml': { helm: CHART },
      'raw/fleet.yaml': '',
      'raw/a.yaml': configMap('a'),
    });
    expect(documents('bundles/bundle-shop/fleet.yaml')[0].helm).toEqual({
      ...CHART,
      releaseName: 'shop',
      timeoutSeconds: 0,
      disablePreProcess: true,
    });
    expect(documents('bundles/bundle-raw/fleet.yaml')[0].helm).toEqual({
      releaseName: 'raw',
      timeoutSeconds: 0,
      disablePreProcess: true,
    });
  });

  test('what differs by cluster becomes a customization', async () => {
    const targetCustomizations = [{ clusterName: 'a', helm: { atomic: true }, namespace: 'one' }];
    const { documents } = await deliver({
      'shop/fleet.yaml': { helm: { ...CHART, values: { e: '${ .ClusterLabels.env }' } }, targetCustomizations },
    });
    expect(documents('bundles/bundle-shop/fleet.yaml')[0].targetCustomizations).toMatchObject([
      { name: 'a', namespace: 'one', helm: { atomic: true, values: { e: 'prod' } } },
      { name: 'b', helm: { values: { e: 'dev' } } },
    ]);
  });

  test.each([
    [{ team: 'web' }, []],
    [{ 'pod-security.kubernetes.io/enforce': 'baseline' }, ['web']],
  ])('Fleet makes a namespace with the labels %j, unless it would drop one', async (namespaceLabels, made) => {
    const { clusters } = await deliver({
      'shop/fleet.yaml': { helm: CHART, defaultNamespace: 'web', namespaceLabels },
    });
    expect(clusters.a.all('Namespace').map(({ metadata }) => metadata.name)).toEqual(made);
  });

  test('a partition by group is told to need its ClusterGroup', async () => {
    const rolloutStrategy = { partitions: [{ clusterGroup: 'eu' }] };
    const group = fleetObject('ClusterGroup', 'eu', { selector: {} });
    const { clusters } = await deliver({ 'shop/fleet.yaml': { helm: CHART, rolloutStrategy } }, [...A_AND_B, group]);
    expect(clusters.a.diagnostics.map(({ fix }) => fix)).toContainEqual(
      expect.stringContaining('rancherFleet.clusterGroups'),
    );
  });

  test('accepted states, which are not carried over, warn', async () => {
    const dependsOn = [{ name: 'db', acceptedStates: ['NotReady'] }];
    const { warnings } = await deliver({
      'db/fleet.yaml': { helm: CHART },
      'shop/fleet.yaml': { helm: CHART, dependsOn },
    });
    expect(warnings).toContain('dependsOn[0].acceptedStates: ');
  });

  test('a Cluster object keeps its settings', async () => {
    const spec = {
      paused: true,
      clientID: 'id',
      kubeConfigSecret: 'a-config',
      kubeConfigSecretNamespace: 'vault',
      agentNamespace: 'agent',
      agentTolerations: [{ key: 'a', operator: 'Exists' }],
      agentAffinity: {},
      agentResources: { limits: { memory: '1Gi' } },
      agentEnvVars: [
        { name: 'A', value: 'b' },
        { name: 'B', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } },
      ],
      agentSchedulingCustomization: { priorityClass: { value: 7 } },
      agentPullSecrets: [{ name: 'mirror' }],
      redeployAgentGeneration: 3,
      hostNetwork: true,
      privateRepoURL: 'mirror.example.com',
      templateValues: { pools: ['p'] },
    };
    const metadata = {
      namespace: 'team',
      annotations: { note: 'a', 'kubectl.kubernetes.io/last-applied-configuration': '{}' },
      uid: 'x',
    };
    const { documents, warnings } = await deliver({ 'shop/fleet.yaml': { helm: CHART } }, [
      clusterObject('a', { env: 'prod' }, { ...spec, later: 1 }, metadata),
    ]);
    expect(documents('objects/clusters.yaml')).toEqual([
      fleetObject('Cluster', 'a', spec, {
        namespace: 'team',
        labels: { env: 'prod', 'flotilla/cluster': 'a' },
        annotations: { note: 'a' },
      }),
    ]);
    expect(warnings).toMatch(/^warning: \S+ spec.later: is left out.*\n.*$/);
    expect(documents('bundles/bundle-shop/fleet.yaml')[0].paused).toBeUndefined();
  });

  test('2 MB that do not compress are refused, with the size', async () => {
    const noise = (seed: string) => createHash('shake256', { outputLength: 500_000 }).update(seed).digest('base64');
    const files = Object.fromEntries(
      ['a', 'b', 'c', 'd'].map((name) => [`shop/${name}.yaml`, configMap(name, { noise: noise(name) })]),
    );
    await expect(deliver({ 'shop/fleet.yaml': '', ...files })).rejects.toThrow(
      /bundle-shop: would take 2,\d{3},\d{3} bytes/,
    );
  });
});

describe('what only Rancher Fleet can do is passed on to it', () => {
  const helmOf = async (helm: object) =>
    (await deliver({ 'shop/fleet.yaml': { helm } })).documents('bundles/bundle-shop/fleet.yaml')[0].helm;

  test.each([
    [`oci://r.example.com/charts/shop@sha256:${'a'.repeat(64)}`, undefined],
    ['git://git.example.com/a.git//shop?ref=v1', 'git::git://git.example.com/a.git//shop?ref=v1'],
    ['ssh::git@git.example.com:a/b//shop', 'git::ssh://git@git.example.com/a/b//shop'],
  ])('the chart %s', async (chart, spelt) => {
    const { documents, warnings } = await deliver({ 'shop/fleet.yaml': { helm: { chart } } });
    expect([documents('bundles/bundle-shop/fleet.yaml')[0].helm.chart, warnings]).toEqual([spelt ?? chart, '']);
  });

  test.each(['kebabcase .ClusterName', 'mustToJson .ClusterLabels', 'randAlphaNum 4'])('${ %s }', async (call) => {
    const values = { a: `\${ ${call} }`, b: '${ .ClusterName }' };
    const templateValues = { c: '${ .ClusterName }' };
    const helm = await helmOf({ ...CHART, values, templateValues });
    expect([helm.values, helm.templateValues, helm.disablePreProcess]).toEqual([values, templateValues, undefined]);
  });

  test.each(['HOME', 'env "A"', 'toYaml .ClusterLabels'])('but not ${ %s }, which Fleet refuses', (call) =>
    expect(helmOf({ ...CHART, values: { a: `\${ ${call} }` } })).rejects.toThrow(/helm.values.a/),
  );

  test('a dependency that only some of the clusters get', async () => {
    const { documents, warnings } = await deliver({
      'base/fleet.yaml': { name: 'base', overrideTargets: [{ clusterName: 'a' }] },
      'base/a.yaml': configMap('base'),
      'shop/fleet.yaml': { dependsOn: [{ name: 'base' }] },
      'shop/a.yaml': configMap('shop'),
    });
    const { dependsOn } = documents('bundles/bundle-shop/fleet.yaml')[0];
    expect(dependsOn.flatMap(({ selector }: any) => selector?.matchExpressions[0].values ?? [])).toEqual([
      'flotilla-bundle-base',
    ]);
    expect(warnings).toContain('so Fleet waits');
  });
});
