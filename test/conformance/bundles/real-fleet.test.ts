import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toYaml, toYamlDocuments } from '../../../lib/base/yaml/writer';
import {
  A_AND_B,
  bundlesOf,
  clusterObject,
  configMap,
  fleetObject,
  gitRepo,
  synthFolder,
  treeWith,
} from '../../support/bundles';
import { filesIn } from '../../support/folders';
import { CONTEXT, VECTORS } from '../../support/templates';
import { API_SERVER, needs, render } from '../support';
import { clustersFor, comparable, corpusCases, corpusPath, echoChart, fleetYamlsIn } from './corpus';
import { RealFleet } from './real-fleet';

/** A copy of a case that fetches nothing and waits for nothing: each chart is the echo. */
function selfContained(name: string): string {
  const copy = treeWith(filesIn(corpusPath(name)));
  for (const { path, dir, fields: shared } of fleetYamlsIn(copy)) {
    const { dependsOn, ...fields } = JSON.parse(JSON.stringify(shared));
    const files = { [path]: '' };
    for (const { helm } of [fields, ...(fields.targetCustomizations ?? [])]) {
      if (!helm?.chart && !helm?.repo) continue;
      Object.assign(helm, { repo: undefined, version: undefined, chart: 'echo' });
      Object.assign(files, echoChart(join(dir, 'echo')));
    }
    if (join(dir, 'Chart.yaml') in filesIn(copy)) Object.assign(files, echoChart(dir));
    for (const [file, text] of Object.entries({ ...files, [path]: toYaml(fields) })) {
      mkdirSync(dirname(join(copy, file)), { recursive: true });
      writeFileSync(join(copy, file), text);
    }
  }
  return copy;
}

/** The cases that a copy cannot stand for. */
const LEFT_OUT = [
  // It names a remote resource.
  'suse-edge-cert-manager-crds',
  // They patch objects of a chart that is not at hand.
  'examples-multi-cluster-helm-kustomize',
  'examples-single-cluster-helm-kustomize',
];

needs({ data: true, programs: [...API_SERVER, 'fleet', 'helm', 'kustomize'] }).describe(
  "beside Rancher's own program",
  () => {
    const fleet = new RealFleet();
    beforeAll(() => fleet.start());
    afterEach(() => expect(fleet.mirror.outside).toEqual([]));
    afterAll(() => fleet.stop());

    /** The objects of each bundle on each cluster, by each program. */
    async function byBoth(folder: string, given: readonly any[], spec: any = {}) {
      const objects = await fleet.workspaceWith(given);
      const paths = spec.bundles && ['--driven-scan', ...spec.bundles.map((one: any) => Object.values(one).join(':'))];
      const deployments = await fleet.deploy(folder, objects[0].metadata.namespace, paths);
      const { clusters } = await synthFolder(folder, [...objects, gitRepo(spec)]);
      const [theirs, ours]: any[] = [{}, {}];
      const namespaces = new Map<string, string>();
      for (const { bundle, cluster, options, objects: own } of deployments.filter((one) => one.objects.length > 0)) {
        const key = `${bundle} on ${cluster}`;
        namespaces.set(key, options.namespace ?? options.defaultNamespace ?? 'default');
        // A Secret's data goes to the secrets folder.
        theirs[key] = comparable(
          own.filter(({ kind }) => kind !== 'Secret'),
          namespaces.get(key) ?? '',
        );
      }
      for (const cluster of Object.values(clusters)) {
        const all = (await render(cluster)).cluster.objects;
        for (const bundle of bundlesOf(cluster).filter((name) => !/-(resources|images)$/.test(name))) {
          const key = `${bundle} on ${cluster.name}`;
          const own = all
            .filter(({ unit }) => [`bundle-${bundle}`, `bundle-${bundle}-resources`].includes(unit.name))
            .map(({ object }) => object)
            .filter(
              ({ apiVersion, metadata }) =>
                !apiVersion.includes('.toolkit.fluxcd.io/') && !metadata.name.endsWith('-bundle-values'),
            );
          if (own.length > 0) ours[key] = comparable(own, namespaces.get(key) ?? '');
        }
      }
      return { theirs, ours };
    }

    async function expectSame(folder: string, objects: readonly any[] = A_AND_B, spec: object = {}) {
      const { theirs, ours } = await byBoth(folder, objects, spec);
      expect(Object.values(theirs).flatMap((own: any) => Object.keys(own))).not.toEqual([]);
      expect(ours).toEqual(theirs);
    }

    test.each(corpusCases().filter((name) => !LEFT_OUT.includes(name)))('%s gives the same objects', (name) => {
      const bundles = [
        { base: 'helm' },
        { base: 'simple' },
        ...['dev.yaml', 'prod.yaml'].map((options) => ({ base: 'kustomize', options })),
      ];
      const folder = selfContained(name);
      return expectSame(folder, clustersFor(folder), name === 'testdata-driven' ? { bundles } : {});
    });

    test.each(['upstream-dependson-invalid', 'lsst-rook-ceph', 'lsst-extended-ceph-exporter'])(
      'Fleet refuses the dependsOn of %s too',
      async (name) => {
        const { dependsOn } = fleetYamlsIn(corpusPath(name))[0].fields;
        const folder = treeWith({ 'fleet.yaml': { dependsOn }, 'a.yaml': configMap('a') });
        await expect(fleet.deploy(folder, 'default')).rejects.toThrow(/dependsOn/);
      },
    );

    const { ClusterLabels, ClusterValues, ClusterAnnotations } = CONTEXT;
    const C1 = [
      clusterObject('c1', ClusterLabels, { templateValues: ClusterValues }, { annotations: ClusterAnnotations }),
    ];
    const withValues = (values: object) => treeWith({ 'fleet.yaml': { helm: { values } }, ...echoChart('.') });

    test('templates give the same values', () => {
      const good = VECTORS.filter(([, result]) => !(result instanceof RegExp)).map(([value]) => ({ value }));
      const more = ['${ index .ClusterLabels "nope" }', '😀 ${ .ClusterLabels.n }', 'global.fleet.clusterLabels.n'];
      return expectSame(
        withValues({ good, more, label: more[2], '${ .ClusterName }': 1, big: 12345678901, text: '1e3' }),
        C1,
      );
    });

    test.each(VECTORS.filter(([, result]) => result instanceof RegExp))('Fleet refuses %s too', async (value) => {
      const [{ metadata }] = await fleet.workspaceWith(C1);
      await expect(fleet.deploy(withValues({ value }), metadata.namespace)).rejects.toThrow(
        /values template|helm values/i,
      );
    });

    test.each(['FirstMatch', 'AllMatches'])(
      'groups and layers of values give the same with %s',
      (targetCustomizationMode) => {
        const gold = { matchLabels: { tier: 'gold' } };
        const set = (values: object, helm: object = {}) => ({ helm: { values, ...helm } });
        const bundle = {
          helm: {
            chart: 'echo',
            values: { a: 1, m: { x: 1 }, n: { x: 1 } },
            valuesFiles: ['v.yaml'],
            templateValues: { t: '[${ .ClusterName }]' },
          },
          targetCustomizationMode,
          targetCustomizations: [
            { clusterGroup: 'big', clusterGroupSelector: gold, ...set({ never: true }) },
            {
              clusterGroup: 'eu',
              clusterGroupSelector: gold,
              namespace: 'eu',
              ...set({ m: { x: null }, n: [1] }, { releaseName: 'eu' }),
            },
            { clusterName: 'edge', doNotDeploy: true },
            { clusterGroupSelector: {}, ...set({ a: 3, n: { z: 1 } }, { templateValues: { m2: '{a: 1}' } }) },
          ],
        };
        const selector = { matchLabels: { env: 'prod' } };
        return expectSame(treeWith({ 'fleet.yaml': bundle, 'v.yaml': { a: 2, m: { w: 2 } }, ...echoChart('echo') }), [
          ...A_AND_B,
          clusterObject('c', { 'management.cattle.io/cluster-display-name': 'edge' }),
          fleetObject('ClusterGroup', 'eu', { selector }, { labels: gold.matchLabels }),
          fleetObject('ClusterGroup', 'big', { selector }),
        ]);
      },
    );

    test('overlays, ignored files and templates/ give the same', () => {
      const named = (...names: string[]) => names.map((name) => ({ name, image: name }));
      const pod = (apiVersion: string, name: string) => ({
        apiVersion,
        kind: 'Pod',
        metadata: { name, labels: { a: 'b' } },
        spec: { containers: named('a', 'b', 'c') },
      });
      const patch = {
        metadata: { labels: { a: null } },
        spec: { containers: [...named('new'), { name: 'c', image: 'd' }, { name: 'a', $patch: 'delete' }] },
      };
      return expectSame(
        treeWith({
          'My_App/fleet.yml': {
            defaultNamespace: 'web',
            helm: { values: { x: 'set' } },
            yaml: { overlays: ['one'] },
            targets: [{ clusterName: 'a', yaml: { overlays: ['two'] } }],
          },
          'My_App/.fleetignore': 'tests/*\nkept/\nskip?.yaml\n',
          'My_App/pod.yaml': pod('v1', 'built-in'),
          'My_App/custom.yaml': pod('example.com/v1', 'custom'),
          'My_App/raw.json': JSON.stringify({
            apiVersion: 'v1',
            kind: 'List',
            items: [configMap('raw', { a: '{{ .Values.x }}' })],
          }),
          'My_App/no-kind.yaml': toYamlDocuments([configMap('lost'), { a: 1 }]),
          'My_App/templates/t.yaml': configMap('template', { a: '{{ .Values.x }}' }),
          'My_App/deep/tests/a.yaml': configMap('test'),
          'My_App/kept/a.yaml': configMap('kept', { a: '1' }),
          'My_App/skip1.yaml': configMap('skipped'),
          'My_App/overlays/one/pod_patch.yaml': patch,
          'My_App/overlays/one/custom_patch.yaml': { spec: { containers: named('new') } },
          'My_App/overlays/two/pod_patch.yaml': [{ op: 'add', path: '/spec/hostname', value: 'h' }],
          'My_App/overlays/two/kept/a.yaml': '',
        }),
      );
    });

    test('a chart with a kustomization gives the same', () =>
      expectSame(
        treeWith({
          'fleet.yaml': { namespace: 'web', helm: { chart: 'echo' }, kustomize: { dir: 'k' } },
          ...echoChart('echo'),
          'echo/templates/app.yaml': {
            apiVersion: 'apps/v1',
            kind: 'Deployment',
            metadata: { name: 'app', namespace: 'elsewhere' },
            spec: { replicas: 1, template: { spec: { containers: [{ name: 'app', image: 'app:1' }] } } },
          },
          'k/own.yaml': configMap('own', { a: '1' }),
          'k/patch.yaml': configMap('infra-echo', { added: 'yes' }),
          'k/kustomization.yaml': {
            resources: ['own.yaml'],
            patches: [
              { path: 'patch.yaml' },
              { target: { kind: 'ConfigMap' }, patch: '[{"op": "add", "path": "/data/all", "value": "x"}]' },
            ],
            images: [{ name: 'app', newTag: '2' }],
            replicas: [{ name: 'app', count: 3 }],
          },
        }),
      ));
  },
);
