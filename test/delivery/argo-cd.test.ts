import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { ClusterChart, type ClusterChartProps, type FleetAppProps, Release, Unit } from '../../lib';
import { ARGO, deliverByArgo, localChart } from '../support/argo-cd';
import { buildOf, OBJECTS, STORE, type World } from '../support/commits';
import { ingress } from '../support/edge';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, refusal, synthTo } from '../support/output';
import { backup, SUBMARINER } from '../support/plugins';

const WAVE = 'argocd.argoproj.io/sync-wave';
const OPTIONS = 'argocd.argoproj.io/sync-options';
const TEMPO: ClusterChartProps = { modules: { tracing: { type: 'tempo' } } };

const withRelease = (props: object = {}, unit: object = {}, flags?: FleetAppProps) =>
  deliverByArgo(
    {},
    (chart) => new Release(new Unit(chart, 'shop', unit), 'store', { namespace: 'web', chart: STORE, ...props }),
    flags,
  );

describe('the tree', () => {
  test('every unit has an Application, in a later wave than all that it waits for', () => {
    const { cluster, ids, application } = deliverByArgo({
      modules: { ingress: ingress(), monitoring: { type: 'mimir' } },
    });
    const of = (unit: string) =>
      ids
        .map(application)
        .map(({ metadata }) => metadata)
        .filter(({ labels }) => labels['flotilla/unit'] === unit);
    const wavesOf = (unit: string) => of(unit).map(({ annotations }) => Number(annotations[WAVE]));
    const awaited = cluster.inventory.units.flatMap(({ dependsOn }) => dependsOn);
    for (const { name, dependsOn } of cluster.inventory.units) {
      expect(of(name)).not.toEqual([]);
      expect(Math.min(...wavesOf(name))).toBeGreaterThan(Math.max(-1, ...dependsOn.flatMap(wavesOf)));
      for (const { annotations } of of(name)) expect('flotilla/awaited' in annotations).toBe(awaited.includes(name));
    }
  });

  test("releases of one unit follow each other's dependsOn", () => {
    const { application } = deliverByArgo({}, (chart) => {
      const unit = new Unit(chart, 'shop');
      new Release(unit, 'b', { namespace: 'default', chart: STORE, spec: { dependsOn: [{ name: 'a' }] } });
      new Release(unit, 'a', { namespace: 'default', chart: STORE });
    });
    expect(['a', 'b'].map((name) => application(`${name}.default`).metadata.annotations[WAVE])).toEqual(['0', '1']);
  });

  test('a central Argo CD reaches the cluster by its name, and keeps the Applications in its own namespace', () => {
    const { application, yaml } = deliverByArgo(TEMPO, undefined, { argoCdCentral: true, argoCdNamespace: 'gitops' });
    const own = { server: 'https://kubernetes.default.svc', namespace: 'gitops' };
    expect(application('tempo-distributed.tracing')).toMatchObject({
      metadata: { name: 'prod.tempo-distributed.tracing', namespace: 'gitops' },
      spec: { project: 'flotilla-prod', destination: { name: 'prod', namespace: 'tracing' } },
    });
    expect(yaml('bootstrap/root.yaml').spec.destination).toEqual(own);
    expect(yaml('bootstrap/project.yaml').spec.destinations).toEqual([{ name: 'prod', namespace: '*' }, own]);
  });

  test("policies exempt the namespace of a cluster's own Argo CD", () => {
    const policy = {
      type: 'kyverno',
      kyverno: { installDefaultPolicies: true, validationFailureAction: 'Enforce' },
    } as const;
    const values = (flags: FleetAppProps) =>
      JSON.stringify(deliverByArgo({ modules: { policy } }, undefined, flags).cluster.values('kyverno'));
    expect(values({})).toContain('argocd');
    expect(values({ argoCdCentral: true })).not.toContain('argocd');
  });

  test('a changed value changes one file, and a local chart is among the paths that its Application watches', () => {
    const chart = localChart('store', '');
    const [one, two] = [1, 2].map((replicas) => withRelease({ chart, values: { replicas, gone: null } }));
    const changed = [...two!.cluster.files].filter(([path, text]) => text !== one!.cluster.files.get(path));
    expect(changed).toEqual([['prod/releases/store.web/values.yaml', 'gone: null\nreplicas: 2\n']]);
    const paths = one!.application('store.web').metadata.annotations['argocd.argoproj.io/manifest-generate-paths'];
    expect(paths).toBe('.;../../charts/store');
  });

  test("a protected manifest has Argo CD's guards beside its own options", () => {
    const claim = OBJECTS.claim('data');
    claim.metadata.annotations = { [OPTIONS]: 'Validate=false, Prune=true' };
    const { text } = deliverByArgo({}, (chart) => new Unit(chart, 'shop').add(claim, OBJECTS.settings('plain')));
    expect(parseAllDocuments(text('units/shop/manifests.yaml')).map((one) => one.toJS().metadata.annotations)).toEqual([
      {
        [OPTIONS]: 'Validate=false,Prune=false,Delete=false',
        'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
      },
      undefined,
    ]);
  });

  test('an Application changes its digest when it only loses its finalizer', () => {
    const [kept, stateless] = [{}, { holdsData: false }].map(
      (unit) => withRelease({}, unit).application('store.web').metadata,
    );
    expect([kept.finalizers, stateless.finalizers]).toEqual([
      undefined,
      ['resources-finalizer.argocd.argoproj.io/background'],
    ]);
    expect(kept.annotations['flotilla/digest']).not.toBe(stateless.annotations['flotilla/digest']);
  });

  test('a suspended release is not synced, waited for or deleted', () => {
    const { spec, metadata, operation } = withRelease({ spec: { suspend: true } }, { holdsData: false }).application(
      'store.web',
    );
    expect([spec.syncPolicy.automated, operation, metadata.finalizers]).toEqual([
      { enabled: false },
      undefined,
      undefined,
    ]);
  });

  test('a kind that Argo CD skips is a warning', () => {
    const endpoints = { apiVersion: 'v1', kind: 'Endpoints', metadata: { name: 'db', namespace: 'default' } };
    expect(deliverByArgo({}, (chart) => new Unit(chart, 'shop').add(endpoints)).warnings).toContain(
      'Endpoints default/db is of a kind',
    );
  });

  test('the backup plugin reads its keys from a Secret, with no value from the cluster', () => {
    const { cluster } = deliverByArgo({ plugins: { backup: backup() } } as ClusterChartProps);
    expect(cluster.values('velero').credentials).toEqual({ useSecret: true, existingSecret: 'backup-keys' });
    expect(cluster.inventory.secrets).toMatchObject([{ name: 'backup-keys', keys: ['cloud'] }]);
  });

  test("the key for SSH is listed as a Secret in Argo CD's form", () => {
    const { yaml } = deliverByArgo({}, undefined, { gitUrl: 'git@git.example.com:platform.git' });
    expect(yaml('inventory.json').secrets).toMatchObject([
      { namespace: 'argocd', name: 'flotilla', keys: ['sshPrivateKey', 'url'] },
    ]);
  });
});

describe('what Argo CD cannot do is refused by name', () => {
  const sealed = (chart: ClusterChart) => new Unit(chart, 'shop').info.sopsFiles.set('login.sops.yaml', '');
  const needy = localChart('store', '', {
    'requirements.yaml': 'dependencies: [{ name: redis, repository: "https://example.com" }]',
  });
  test.each<[string, () => unknown]>([
    ['needs the address of the repository', () => deliverByArgo({}, undefined, { gitUrl: undefined })],
    ['is for Argo CD', () => deliverByArgo({}, undefined, { delivery: 'flux', argoCdCentral: true })],
    ['has no SOPS, and cannot open login.sops.yaml', () => deliverByArgo({}, sealed)],
    [
      'cannot read chart values from Secret more',
      () => withRelease({ spec: { valuesFrom: [{ kind: 'Secret', name: 'more' }] } }),
    ],
    [
      'values from Secret submariner-psk',
      () => deliverByArgo({ plugins: { submariner: { ...SUBMARINER, clusterName: 'a' } } }),
    ],
    ['needs a login', () => withRelease({ chart: { ...STORE, secretName: 'login' } })],
    ['a chart from a GitRepository', () => withRelease({ chart: { gitUrl: 'https://example.com/a.git', path: '.' } })],
    ['does not fetch the dependency redis', () => withRelease({ chart: needy })],
    ['no equivalent of spec.serviceAccountName', () => withRelease({ spec: { serviceAccountName: 'tenant' } })],
    ['no equivalent of kustomization.postBuild', () => withRelease({}, { kustomization: { postBuild: {} } })],
    [
      'takes no pattern as the name',
      () => withRelease({ spec: { driftDetection: { ignore: [{ paths: ['/a'], target: { name: 'a.*' } }] } } }),
    ],
  ])('%s', (message, action) => expect(refusal(action)).toContain(message));
});

describe('bundles', () => {
  const helm = { repo: STORE.repository, chart: STORE.name, version: STORE.version };
  const bundle = (options: object) => deliverByArgo({ bundles: { shop: { helm, ...options } } });

  test('options become fields of the Application', () => {
    const { application, warnings } = bundle({
      correctDrift: { enabled: true },
      forceSyncGeneration: 3,
      helm: { ...helm, timeoutSeconds: 90 },
      diff: {
        comparePatches: [
          { apiVersion: 'apps/v1', kind: 'Deployment', operations: [{ op: 'remove', path: '/spec/replicas' }] },
        ],
      },
    });
    const { metadata, spec } = application('shop.default');
    expect(warnings).toBe('');
    expect(spec).toMatchObject({ info: [{ value: '3' }], syncPolicy: { automated: { selfHeal: true } } });
    expect(spec.ignoreDifferences).toContainEqual({
      group: 'apps',
      kind: 'Deployment',
      jsonPointers: ['/spec/replicas'],
    });
    expect(metadata.annotations['flotilla/timeout']).toBe('90');
    expect(bundle({}).application('shop.default').spec.syncPolicy.automated.selfHeal).toBe(false);
    expect(bundle({ paused: true }).application('shop.default').spec.syncPolicy.automated).toEqual({ enabled: false });
  });

  test.each([
    ['helm.atomic', { helm: { ...helm, atomic: true } }],
    ['serviceAccount', { serviceAccount: 'tenant' }],
    ['deleteCRDResources', { deleteCRDResources: true }],
    ['imageScans', { imageScans: [{ image: 'example.com/shop', tagName: 'shop' }] }],
  ])('%s is named in a warning', (option, options) => {
    expect(bundle(options).warnings).toMatch(new RegExp(`${option}.*Argo CD has no equivalent`));
  });
});

test('init writes the delivery into the program, and nothing if synth would refuse it', async () => {
  const folder = folderWith();
  const init = (...flags: string[]) => flotilla('init', folder, '--delivery', 'argo-cd', ...flags);
  expect(await init()).toMatchObject({ status: 1, stderr: expect.stringContaining('needs the address') });
  expect(await init('--git-url', 'https://me:token@example.com/a.git')).toMatchObject({ status: 1 });
  expect(filesIn(folder)).toEqual({});
  await init('--git-url', ARGO.gitUrl);
  expect(filesIn(folder)['main.ts']).toContain(`new FleetApp({ delivery: 'argo-cd', gitUrl: '${ARGO.gitUrl}' })`);
});

describe('review', () => {
  const treeOf = (world: World, flags: FleetAppProps = ARGO) => {
    const tree = join(folderWith(), 'dist');
    expect(synthTo(tree, buildOf(world), flags).status).toBe(0);
    return tree;
  };
  const units = { a: {}, b: {}, light: { stateless: true } };
  const items: World['items'] = {
    claim: { type: 'claim', unit: 'a' },
    settings: { type: 'settings', unit: 'a' },
    moving: { type: 'settings', unit: 'a' },
    stored: { type: 'release', unit: 'b' },
    cache: { type: 'release', unit: 'light' },
    wandering: { type: 'release', unit: 'light' },
  };

  test('diff says what becomes of each object and release', async () => {
    const moved = { moving: { ...items.moving!, unit: 'b' }, wandering: { ...items.wandering!, unit: 'a' } };
    const { stdout, status } = await flotilla(
      'diff',
      treeOf({ units, items }),
      treeOf({ units, items: moved }),
      '--format=json',
    );
    const fates = JSON.parse(stdout).changes.flatMap(({ subject, fate }: any) => (fate ? [[subject, fate]] : []));
    expect(status).toBe(3);
    expect(Object.fromEntries(fates)).toEqual({
      'PersistentVolumeClaim web/claim': 'left',
      'ConfigMap web/settings': 'deleted',
      'ConfigMap web/moving': 'maybe-deleted',
      'HelmRelease web/stored': 'left',
      'HelmRelease web/cache': 'deleted',
      'HelmRelease web/wandering': 'moved',
    });
  });

  test('a change of delivery is gated, both ways', async () => {
    const [flux, argo] = [treeOf({ units, items }, {}), treeOf({ units, items })];
    expect(await flotilla('diff', flux, argo)).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('flux uninstall'),
    });
    expect(await flotilla('diff', argo, flux)).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('remove the finalizers'),
    });
  });

  test('a tree that moves in its repository is reported once', async () => {
    const { stdout, stderr } = await flotilla(
      'diff',
      treeOf({ units, items }),
      treeOf({ units, items }, { ...ARGO, gitPath: 'ops/out' }),
    );
    expect(stderr).toContain('changes from dist to ops/out');
    expect(stdout).not.toContain('Application');
  });

  test('graph and secrets read the tree, and synth writes the same bytes twice', async () => {
    const [tree, again] = [0, 1].map(() => join(folderWith(), 'dist')) as [string, string];
    for (const out of [tree, again]) synthTo(out, (app) => new ClusterChart(app, 'prod', TEMPO), ARGO);
    expect(filesIn(again)).toEqual(filesIn(tree));
    expect((await flotilla('graph', 'prod', tree)).stdout).toContain('[("tempo")]');
    expect((await flotilla('secrets', 'list', tree)).stdout).toContain('minio');
  });
});
