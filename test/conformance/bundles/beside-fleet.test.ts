import { join } from 'node:path';
import { toYaml, toYamlDocuments } from '../../../lib/base/yaml/writer';
import { clusterObject, configMap, gitRepo, treeWith } from '../../support/bundles';
import { repositoryWith } from '../../support/git';
import { API_SERVER, needs } from '../support';
import { compareWithFleet } from './both-deliveries';
import { echoChart } from './corpus';
import { RealFleet } from './real-fleet';

const pod = { metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'app', image: 'app:1' }] } };
const object = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'app' },
  spec,
});
const WORKLOADS = toYamlDocuments([
  object('apps/v1', 'Deployment', { replicas: 1, selector: { matchLabels: { app: 'a' } }, template: pod }),
  object('v1', 'Service', { selector: { app: 'a' }, ports: [{ port: 80 }] }),
  object('batch/v1', 'CronJob', { schedule: '@daily', jobTemplate: { spec: { template: pod } } }),
  configMap('settings', { kept: '1', changed: '1' }),
]);
const builtIn = (kind: string, fields: object) => ({
  apiVersion: 'builtin',
  kind,
  metadata: { name: kind.toLowerCase() },
  ...fields,
});

needs({ data: true, programs: [...API_SERVER, 'fleet', 'helm', 'kustomize', 'git'] }).describe(
  "both deliveries give Fleet's own objects",
  () => {
    const charts = repositoryWith(echoChart('echo')).root;
    const fleet = new RealFleet(charts);
    beforeAll(() => fleet.start([join(charts, 'echo')]), 300_000);
    afterAll(() => fleet.stop());

    const faultsOf = async (files: Record<string, string | object>) => {
      const { objects, faults } = await compareWithFleet(fleet, treeWith(files), [clusterObject('a'), gitRepo()]);
      expect([objects > 0, fleet.mirror.outside]).toEqual([true, []]);
      return faults;
    };
    const expectSame = async (files: Record<string, string | object>) =>
      expect(await faultsOf(files)).toEqual({ flux: [], 'rancher-fleet': [] });
    const overChart = (kustomization: object, more: object = {}) => ({
      'fleet.yaml': { defaultNamespace: 'web', helm: { chart: 'chart' }, kustomize: { dir: 'k' } },
      ...echoChart('chart'),
      'chart/templates/app.yaml': WORKLOADS,
      'k/own.yaml': configMap('own', { a: '1' }),
      'k/kustomization.yaml': { resources: ['own.yaml'], ...kustomization },
      ...more,
    });

    test('for labels, annotations, merging generators and a component over a chart', () =>
      expectSame(
        overChart(
          {
            commonAnnotations: { note: 'yes' },
            commonLabels: { team: 'shop' },
            labels: [{ pairs: { tier: 'gold' } }, { pairs: { pods: 'too' }, includeTemplates: true }],
            configMapGenerator: [
              { name: 'settings', behavior: 'merge', literals: ['changed=2', 'added=3'] },
              { name: 'infra-echo', behavior: 'replace', literals: ['only=this'] },
            ],
            components: ['more'],
          },
          {
            'k/more/kustomization.yaml': {
              apiVersion: 'kustomize.config.k8s.io/v1alpha1',
              kind: 'Component',
              resources: ['extra.yaml'],
              replicas: [{ name: 'app', count: 2 }],
              patches: [{ patch: toYaml(configMap('settings', { component: 'yes' })) }],
            },
            'k/more/extra.yaml': configMap('extra', { a: '1' }),
          },
        ),
      ));

    test('for built-in transformers over a chart', () =>
      expectSame(
        overChart(
          { transformers: ['all.yaml'] },
          {
            'k/patch.yaml': [{ op: 'add', path: '/spec/type', value: 'NodePort' }],
            'k/all.yaml': toYamlDocuments([
              builtIn('LabelTransformer', {
                labels: { a: 'b' },
                fieldSpecs: [{ kind: 'ConfigMap', path: 'metadata/labels', create: true }],
              }),
              builtIn('AnnotationsTransformer', {
                annotations: { c: 'd' },
                fieldSpecs: [{ path: 'metadata/annotations', create: true }],
              }),
              builtIn('PatchTransformer', { path: 'patch.yaml', target: { kind: 'Service' } }),
              builtIn('ImageTagTransformer', { imageTag: { name: 'app', newTag: '2' } }),
              builtIn('ReplicaCountTransformer', {
                replica: { name: 'app', count: 4 },
                fieldSpecs: [{ kind: 'Deployment', path: 'spec/replicas', create: true }],
              }),
            ]),
          },
        ),
      ));

    test('but for a name prefix, which only Fleet can add', async () =>
      expect(await faultsOf(overChart({ namePrefix: 'my-' }))).toEqual({
        flux: [expect.stringMatching(/namePrefix: cannot be applied to a chart's objects/)],
        'rancher-fleet': [],
      }));

    test('and for template functions that only Fleet has', async () => {
      const values = { a: '${ kebabcase "TwoWords" }-${ .ClusterName }' };
      const helm = { chart: 'chart', values, templateValues: { b: '${ semverCompare ">1.0.0" "1.2.0" }' } };
      expect(await faultsOf({ 'fleet.yaml': { helm }, ...echoChart('chart') })).toEqual({
        flux: [expect.stringContaining('"kebabcase"'), expect.stringContaining('"semverCompare"')],
        'rancher-fleet': [],
      });
    });

    test("for an overlay's patch of a template", () =>
      expectSame({
        'fleet.yaml': { yaml: { overlays: ['x'] }, helm: { values: { x: 'filled' } } },
        'templates/a.yaml': configMap('a', { k: '{{ .Values.x }}' }),
        'overlays/x/templates/a_patch.yaml': { data: { l: '1' } },
      }));

    test("for an archive, a git repository's default branch and a remote resource", () =>
      expectSame({
        'archive/fleet.yaml': {
          helm: { chart: `http://${fleet.mirror.host}/charts/echo-1.0.0.tgz`, values: { a: 1 } },
        },
        'git/fleet.yaml': { helm: { chart: `git::http://${fleet.mirror.host}/fleet.git//echo` } },
        'remote/fleet.yaml': '',
        'remote/kustomization.yaml': {
          namePrefix: 'my-',
          resources: [fleet.mirror.serve('remote.yaml', toYaml(configMap('remote', { a: '1' })))],
        },
      }));

    test("for a chart's dependencies, in a folder beside it and in a repository", () => {
      const dependencies = [
        { name: 'common', version: '1.0.0', repository: 'file://../common' },
        { name: 'echo', version: '1.0.0', repository: `http://${fleet.mirror.host}/charts` },
      ];
      return expectSame({
        'fleet.yaml': { helm: { chart: 'app' } },
        'app/Chart.yaml': { apiVersion: 'v2', name: 'app', version: '1.0.0', dependencies },
        'app/templates/a.yaml': configMap('a', { from: '{{ include `common.name` . }}' }),
        'common/Chart.yaml': { apiVersion: 'v2', name: 'common', version: '1.0.0', type: 'library' },
        'common/templates/_name.tpl': '{{ define "common.name" }}common{{ end }}',
      });
    });

    test('for hooks and partials under templates/', () => {
      const hook = { annotations: { 'helm.sh/hook': 'pre-delete' } };
      return expectSame({
        'fleet.yaml': '',
        'raw.yaml': configMap('raw', { a: '{{ text }}' }),
        'raw-hook.yaml': configMap('raw-hook', { a: '1' }, hook),
        'templates/hook.yaml': configMap('hook', { a: '1' }, hook),
        'templates/_partial.yaml': configMap('partial', { a: '1' }),
        'templates/plain.yaml': configMap('plain', { a: '1' }),
      });
    });
  },
);
