import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { toYaml, toYamlDocuments } from '../../lib/base/yaml/writer';
import { synthCluster } from '../../lib/testing';
import { literal, publicText } from '../support/edge';
import { folderWith } from '../support/folders';
import { refusal } from '../support/output';
import { API_SERVER, expectInstalls, expectVerified, needs, render } from './support';

const CHART = { 'chart/Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0\n' };
const configMap = (data: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: echo\ndata:\n${data}\n`;

needs({ programs: ['helm', 'helmfile'] }).test('values and set give what helmfile gives', () => {
  const texts = [
    'true',
    'TRUE',
    '3',
    '0',
    '-4',
    '+4',
    '-07',
    '007',
    '1.5',
    'yes',
    '1'.repeat(20),
    'null',
    '',
    'a,b',
    'a=b',
    '{a,b}',
    '{"k":"v"}',
    'a\\b',
    ' a ',
    'é',
  ];
  const names = ['arr[0].k', 'arr[2]', 'ann.kubernetes\\.io/x', 'm.b', 'list[1]', 'grid[1][1]'];
  const set = [
    ...texts.map((value, index) => ({ name: `v${index}`, value })),
    ...names.map((name) => ({ name, value: 'x' })),
  ];
  const folder = folderWith({
    ...CHART,
    'chart/templates/echo.yaml': configMap('  values: {{ toJson .Values | quote }}'),
    'a.yaml': 'm: {a: 1, b: 1, c: 1}\nlist: [1, 2, 3]\nflag: on\nmode: 0644\n',
    'b.yaml': 'm: {c: 2}\nlist: [4, 5]\n',
  });
  const release = {
    name: 'echo',
    namespace: 'a',
    chart: join(folder, 'chart'),
    values: ['a', 'b'].map((name) => join(folder, `${name}.yaml`)),
    set,
  };
  const helmfile = join(folderWith({ 'helmfile.yaml': toYaml({ releases: [release] }) }), 'helmfile.yaml');
  const env = { ...process.env, HELMFILE_UPGRADE_NOTICE_DISABLED: '1' };
  const output = execFileSync('helmfile', ['-q', '-f', helmfile, 'template', '--skip-deps'], {
    encoding: 'utf8',
    stdio: 'pipe',
    env,
  });
  const theirs = JSON.parse((parseYamlValues(output, 'helmfile')[0] as any).data.values);
  // Helm 4 drops a null before the templates see it, and Helm 3 does not.
  expect(synthCluster({ plugins: { helm: { releases: [release] } } }).values('echo')).toEqual({ v11: null, ...theirs });
});

needs({ programs: ['helm', 'kustomize'] }).test(
  'a local chart renders from the tree, less what Helm ignores',
  async () => {
    const names = [
      'a.txt',
      'a.bak',
      'deep/b.bak',
      'tmp/c',
      'deep/tmp/d',
      'top',
      'deep/top',
      'x1',
      'x12',
      'deep/only/e',
      'y-b',
      'y-z',
    ];
    const folder = folderWith({
      ...CHART,
      ...Object.fromEntries(names.map((name) => [`chart/${name}`, 'x'])),
      'chart/.helmignore': '# a note\n*.bak\ntmp/\n/top\nx?\ndeep/only/*\ny-[a-c]\n',
      'chart/templates/echo.yaml': configMap('  files: "{{ range $name, $_ := .Files }}{{ $name }} {{ end }}"'),
    });
    const cluster = synthCluster({
      plugins: { helm: { releases: [{ name: 'echo', namespace: 'a', chart: join(folder, 'chart') }] } },
    });
    const [direct]: any[] = parseYamlValues(
      execFileSync('helm', ['template', join(folder, 'chart')], { encoding: 'utf8' }),
      'helm',
    );
    const copied = [...cluster.model.localCharts.get('chart')!.keys()].filter(
      (name) => !/^(Chart|templates)/.test(name),
    );
    // The rules themselves are not copied, since they have been applied.
    const files = direct.data.files.replace('.helmignore ', '');
    expect(copied.sort()).toEqual(files.trim().split(' '));
    expect((await render(cluster)).find('ConfigMap', 'echo').data).toEqual({ files });
  },
);

const object = (apiVersion: string, kind: string, name: string, rest: any = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});
const WEB = object('apps/v1', 'Deployment', 'web', {
  spec: {
    selector: { matchLabels: { a: 'b' } },
    template: {
      metadata: { labels: { a: 'b' } },
      spec: {
        containers: [{ name: 'web', image: 'nginx:1', envFrom: [{ secretRef: { name: 'db', optional: true } }] }],
      },
    },
  },
});
const CLASS = object('storage.k8s.io/v1', 'StorageClass', 'disks', { provisioner: 'example.com/disks' });
const WIDGET = object('example.com/v1', 'Widget', 'one');
const CRD = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});
const plugin = (name: string, objects: any[], kustomization = {}, files = {}) => ({
  name,
  folder: folderWith({
    'o.yaml': toYamlDocuments(objects),
    'kustomization.yaml': toYaml({ resources: ['o.yaml'], ...kustomization }),
    ...files,
  }),
});

needs({ programs: ['kustomize'] }).describe('KustomizePlugin', () => {
  const helm = { releases: [{ name: 'first', namespace: 'a', chart: 'oci://r.example.com/first' }] };

  test('a folder waits for earlier plugins and for no module, and storage goes before all', () => {
    const kustomize = [
      plugin('app', [WEB]),
      plugin('my.disks', [CLASS]),
      plugin('settings', [object('v1', 'ConfigMap', 'm')]),
    ];
    const cluster = synthCluster({ modules: { tracing: { type: 'tempo' } }, plugins: { helm, kustomize } });
    expect(cluster.unit('kustomize-app').dependsOn).toEqual(['helm-a-first']);
    expect(cluster.unit('kustomize-my-disks').dependsOn).toEqual([]);
    expect(cluster.unit('kustomize-settings').dependsOn).toEqual(['helm-a-first']);
    for (const unit of ['minio-tracing', 'helm-a-first'])
      expect(cluster.unit(unit).dependsOn).toContain('kustomize-my-disks');
  });

  test('a folder of settings waits for earlier plugins, up to the first that may need it', () => {
    const settings = (name: string, namespace: string) =>
      plugin(name, [object('v1', 'ConfigMap', name)], { namespace });
    const kustomize = [settings('one', 'b'), settings('two', 'b'), settings('for-first', 'a')];
    const cluster = synthCluster({ plugins: { helm, kustomize } });
    expect(kustomize.map(({ name }) => cluster.unit(`kustomize-${name}`).dependsOn)).toEqual([
      ['helm-a-first', 'namespaces'],
      ['kustomize-one', 'namespaces'],
      ['namespaces'],
    ]);
  });

  test('a generated Secret leaves the tree, and its hash leaves the references', () => {
    const [one, other]: any[] = ['hunter2', 'other'].map((value) => {
      const app = plugin('app', [WEB], {
        namespace: 'shop',
        secretGenerator: [{ name: 'db', literals: [`pw=${value}`] }],
      });
      return synthCluster({ plugins: { kustomize: [app] } });
    });
    expect(literal(one, 'shop', 'db')).toEqual({ pw: 'hunter2' });
    expect(one.find('Deployment', 'web').spec.template.spec.containers[0].envFrom[0].secretRef.name).toBe('db');
    expect(one.files).toEqual(other.files);
    expect(publicText(one)).not.toMatch(/hunter2|aHVudGVyMg/);
  });

  test('only a folder that may hold data is kept', () => {
    const kustomize = [
      plugin('app', [WEB]),
      plugin('widgets', [WIDGET]),
      { ...plugin('other', [{ ...WIDGET, kind: 'Gadget' }]), holdsData: false },
    ];
    const kept = synthCluster({ plugins: { kustomize } }).inventory.units.filter((unit) => unit.kept);
    expect(kept.map(({ name }) => name)).toEqual(['kustomize-widgets']);
  });

  test('a folder that does not build is reported at its field', () => {
    const broken = plugin('app', [WEB], { resources: ['gone.yaml'] });
    expect(refusal(() => synthCluster({ plugins: { kustomize: [broken] } }))).toMatch(
      /kustomize\[0\].folder: .*gone.yaml/,
    );
  });

  needs({ programs: ['sops', 'age-keygen'] }).test('a SOPS file passes byte for byte, or not at all', () => {
    const folder = folderWith({
      's.yaml': 'kind: Secret\napiVersion: v1\nmetadata: {name: db, namespace: shop}\nstringData: {z: a, a: b}\n',
    });
    execFileSync('age-keygen', ['-o', join(folder, 'key')], { stdio: 'pipe' });
    const recipient = /age1\w+/.exec(readFileSync(join(folder, 'key'), 'utf8'))![0];
    const sealed = execFileSync('sops', [
      '-e',
      '--age',
      recipient,
      '--encrypted-regex',
      '^stringData$',
      join(folder, 's.yaml'),
    ]);
    const synth = (namespace: string) =>
      synthCluster({
        plugins: {
          kustomize: [plugin('app', [WEB], { namespace, resources: ['o.yaml', 's.yaml'] }, { 's.yaml': sealed })],
        },
      });
    expect(synth('shop').files.get('test/units/kustomize-app/secret-shop-db.sops.yaml')).toEqual(sealed);
    expect(refusal(() => synth('other'))).toContain('would break its checksum');
  });

  needs({ data: true, programs: [...API_SERVER, 'helm'] }).test(
    'objects written for kubectl install, under a mirror too',
    async () => {
      const kustomize = [plugin('widgets', [WIDGET, CRD, WEB]), plugin('shop', [WEB], { namespace: 'shop' })];
      const cluster = synthCluster({ common: { registry: 'm.example.com' }, plugins: { kustomize } });
      expect(cluster.inventory.images).toEqual([
        { source: 'docker.io/library/nginx:1', mirrored: 'm.example.com/library/nginx:1' },
      ]);
      await expectVerified(cluster);
      await expectInstalls(cluster);
    },
  );
});
