import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { ClusterChart, type CustomPatchesConfig, Release, Unit } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { useImage } from '../../lib/kernel/images';
import { isProtectionRenderer } from '../../lib/kernel/protection/post-renderer';
import { synthCluster } from '../../lib/testing';
import { literal, publicText, requiredSecrets } from '../support/edge';
import { folderWith } from '../support/folders';
import { refusal } from '../support/output';

const object = (apiVersion: string, kind: string, name: string, rest: any = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, namespace: 'shop', ...rest.metadata },
});
const deployment = (name: string, spec: any = {}, rest: any = {}) =>
  object('apps/v1', 'Deployment', name, { spec, ...rest });
const pod = (spec: any) => ({ template: { spec } });
const helmRelease = (spec: any) => object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'shop', { spec });
const label = [{ op: 'add', path: '/metadata/labels', value: { a: 'b' } }];

/** A plain Deployment `web`, and a release whose Deployment `shop-api` is `api` in KFD. */
function patched(customPatches: CustomPatchesConfig, props: any = {}): any {
  return synthCluster({ ...props, customPatches }, (chart) => {
    const unit = new Unit(chart, 'shop', { foreign: false });
    const containers = [{ name: 'web', image: useImage(chart, 'nginx:1').reference }];
    unit.add(deployment('web', pod({ containers })));
    new Release(unit, 'shop', {
      namespace: 'shop',
      chart: { repository: 'https://charts.example.com', name: 'shop', version: '1.0.0' },
      values: { replicas: 2 },
      templatesCrds: true,
      renders: {
        Deployment: ['shop-api', 'shop'],
        ClusterRole: ['shop.view'],
        ConfigMap: ['settings'],
        Secret: ['token'],
      },
      aliases: [
        { kind: 'Deployment', name: 'shop-api', kfdName: 'api', kfdNamespace: 'old', containers: { api: 'main' } },
      ],
      images: [{ image: 'docker.io/acme/api:1' }],
    });
  });
}

const renderer = (cluster: any) => cluster.find('HelmRelease', 'shop').spec.postRenderers.at(-2)?.kustomize;
const routed = (cluster: any): any[] =>
  (renderer(cluster)?.patches ?? []).map(({ target, patch }: any) => ({
    target,
    patch: parseYamlValues(patch, '')[0],
  }));
const warnings = (cluster: any) => formatDiagnostics(cluster.warnings);

describe('routing', () => {
  test('our own object is patched at synth, and no release hears of it', () => {
    const cluster = patched({ patchesStrategicMerge: [deployment('web', { replicas: 3 })] });
    expect(cluster.find('Deployment', 'web').spec).toMatchObject({
      replicas: 3,
      ...pod({ containers: [{ name: 'web' }] }),
    });
    expect(routed(cluster)).toEqual([]);
  });

  test("KFD's names become the chart's, and the target has no namespace", () => {
    const patch = deployment('api', pod({ containers: [{ name: 'api', args: null }] }), {
      metadata: { namespace: 'old' },
    });
    const cluster = patched({ patchesStrategicMerge: [patch] });
    expect(routed(cluster)).toEqual([
      {
        target: { kind: 'Deployment', name: 'shop-api', annotationSelector: '!helm.sh/hook' },
        patch: { ...patch, metadata: { name: 'shop-api' }, spec: pod({ containers: [{ name: 'main', args: null }] }) },
      },
    ]);
  });

  test('a file of several documents deletes objects of both kinds', () => {
    const text = ['web', 'shop']
      .map((name) => JSON.stringify({ ...deployment(name), $patch: 'delete' }))
      .join('\n---\n');
    const path = join(folderWith({ 'p.yaml': text }), 'p.yaml');
    const cluster = patched({
      patchesStrategicMerge: [path],
      patches: [{ target: { kind: 'Deployment' }, patch: label }],
    });
    expect(cluster.all('Deployment')).toEqual([]);
    expect(routed(cluster).map(({ target, patch }) => [target.name, patch.$patch])).toEqual([
      ['shop', 'delete'],
      ['shop-api', undefined],
    ]);
  });

  test.each([
    [{ kind: 'Deployment' }, ['shop-api', 'shop']],
    [{ group: 'apps', namespace: 'old' }, ['shop-api']],
    [{ name: 'shop' }, ['shop']],
    [{ kind: 'Cluster.*' }, ['shop\\.view']],
    [{ version: 'v1', name: 'set.*|api' }, ['shop-api', 'settings']],
  ])('the target %j reaches %j, and never the HelmRelease', (target, names) => {
    const cluster = patched({ patches: [{ target, patch: label }] });
    expect(routed(cluster).map((one) => one.target.name)).toEqual(names);
    expect(cluster.find('HelmRelease', 'shop').metadata.labels).toBeUndefined();
  });

  test('selectors are left to the post-renderer', () => {
    const cluster = patched({ patches: [{ target: { name: 'web|shop', labelSelector: 'tier=a' }, patch: label }] });
    expect(routed(cluster)[0].target).toEqual({
      kind: 'Deployment',
      name: 'shop',
      labelSelector: 'tier=a',
      annotationSelector: '!helm.sh/hook',
    });
    expect(cluster.find('Deployment', 'web').metadata.labels).toBeUndefined();
  });

  test("a plugin's HelmRelease can be patched, and its plain objects cannot", () => {
    const props = { customPatches: { patches: [{ target: { kind: 'HelmRelease|Deployment' }, patch: label }] } };
    const plugins = { helm: { releases: [{ name: 'a', namespace: 'a', chart: 'oci://r.example.com/a' }] } };
    const cluster = synthCluster({ ...props, plugins }, (chart) => new Unit(chart, 'own').add(deployment('web')));
    expect(cluster.find('HelmRelease', 'a').metadata.labels).toEqual({ a: 'b' });
    expect(cluster.find('Deployment', 'web').metadata.labels).toBeUndefined();
  });

  test('customResources are patched as modules are, and get a namespace', () => {
    const path = join(folderWith({ 'r.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: own}\n' }), 'r.yaml');
    const cluster = synthCluster({
      customResources: [path],
      customPatches: { patches: [{ target: { name: 'own' }, patch: label }] },
    });
    expect(cluster.unit('custom-resources').objects[0]?.metadata).toEqual({
      name: 'own',
      namespace: 'default',
      labels: { a: 'b' },
    });
  });

  test("a patch of a module's custom resource keeps its other fields", () => {
    const logging = { type: 'loki' } as const;
    const agent = (customPatches = {}): any =>
      synthCluster({ modules: { logging }, customPatches }).find('FluentbitAgent', 'infra');
    const { apiVersion, kind, spec } = agent();
    const patch = {
      apiVersion,
      kind,
      metadata: { name: 'infra', namespace: 'logging' },
      spec: { inputTail: { Mem_Buf_Limit: '9MB' } },
    };
    expect(agent({ patchesStrategicMerge: [patch] }).spec).toEqual({
      ...spec,
      inputTail: { ...spec.inputTail, Mem_Buf_Limit: '9MB' },
    });
  });
});

describe('a patch of a HelmRelease', () => {
  test('reaches the values, and a null there warns with the patch that was meant', () => {
    const cluster = patched({ patchesStrategicMerge: [helmRelease({ values: { replicas: null, debug: true } })] });
    expect(cluster.values('shop')).toEqual({ debug: true });
    expect(warnings(cluster)).toContain('[{ op: add, path: /spec/values/replicas, value: null }]');
    const patch = '[{ op: add, path: /spec/values/replicas, value: null }]';
    expect(patched({ patches: [{ target: { kind: 'HelmRelease' }, patch }] }).values('shop')).toEqual({
      replicas: null,
    });
  });

  test('cannot drop what protects data, nor an earlier patch', () => {
    const own = { kustomize: { images: [{ name: 'a', newTag: 'b' }] } };
    const cluster = patched({
      patchesStrategicMerge: [deployment('shop', { replicas: 1 }), helmRelease({ postRenderers: [own] })],
    });
    const { postRenderers } = cluster.find('HelmRelease', 'shop').spec;
    expect(isProtectionRenderer(postRenderers.at(-1))).toBe(true);
    expect(postRenderers.slice(0, -1)).toEqual([own, { kustomize: { patches: [expect.anything()] } }]);
  });
});

describe('generators', () => {
  const map = { name: 'extra', namespace: 'shop', literals: ['a=1'] };

  test("references follow a ConfigMap's hash, in objects, routed patches and values", () => {
    const volumes = [{ name: 'extra', configMap: { name: 'extra' } }];
    const cluster = patched({
      configMapGenerator: [map],
      patchesStrategicMerge: [
        deployment('web', pod({ volumes })),
        helmRelease({ values: { existingConfigMap: 'extra', title: 'extra' } }),
      ],
      patches: [
        {
          target: { kind: 'Deployment', name: 'shop' },
          patch: [{ op: 'add', path: '/spec/template/spec/volumes/-', value: volumes[0] }],
        },
      ],
    });
    const { name } = cluster.all('ConfigMap')[0].metadata;
    expect(name).toMatch(/^extra-\w{10}$/);
    expect(cluster.find('Deployment', 'web').spec.template.spec.volumes).toEqual([
      { name: 'extra', configMap: { name } },
    ]);
    expect(routed(cluster)[0].patch[0].value).toEqual({ name: 'extra', configMap: { name } });
    expect(cluster.values('shop')).toMatchObject({ existingConfigMap: name, title: 'extra' });
  });

  test.each([
    ['merge', { a: '1', b: '2' }],
    ['replace', { b: '2' }],
  ] as const)('%s changes the keys of one that exists', (behavior, data) => {
    const second = { ...map, behavior, literals: ['b=2'], options: { disableNameSuffixHash: true } };
    expect(patched({ configMapGenerator: [map, second] }).find('ConfigMap', 'extra').data).toEqual(data);
  });

  test('a Secret goes to the secrets folder, and the tree does not depend on its value', () => {
    const [one, other] = ['hunter2', 'other'].map((value) =>
      patched({ secretGenerator: [{ ...map, literals: [`a=${value}`] }] }),
    );
    expect(literal(one, 'shop', 'extra')).toEqual({ a: 'hunter2' });
    expect(requiredSecrets(one)).toEqual(['shop/extra: a']);
    expect(one.files).toEqual(other.files);
    expect(publicText(one)).not.toMatch(/hunter2|aHVudGVyMg/);
  });

  test("a module's literal Secret can be merged into, and warns when it loses a key", () => {
    const modules = { tracing: { type: 'tempo', minio: { rootUser: { username: 'root', password: 'long-enough' } } } };
    const { name } = patched({}, { modules }).model.literalSecrets[0].metadata;
    const change = (behavior: any) =>
      patched({ secretGenerator: [{ name, namespace: 'tracing', behavior, literals: ['rootUser=me'] }] }, { modules });
    expect(literal(change('merge'), 'tracing', name)).toEqual({ rootUser: 'me', rootPassword: 'long-enough' });
    expect(warnings(change('replace'))).toContain('without rootPassword');
  });

  test('in a stock app a generated Secret needs allowLiteralSecrets', () => {
    const chart = (allowLiteralSecrets: boolean) =>
      new ClusterChart(Testing.app(), 'c', { allowLiteralSecrets, customPatches: { secretGenerator: [map] } });
    expect(refusal(() => chart(false).toJson())).toContain('is a literal secret');
    expect(
      chart(true)
        .toJson()
        .map(({ kind }) => kind),
    ).toEqual(['Namespace', 'Secret']);
  });
});

describe('images', () => {
  const image = (cluster: any) => cluster.find('Deployment', 'web').spec.template.spec.containers[0].image;
  const common = { registry: 'm.example.com' };

  test.each(['nginx', 'docker.io/library/nginx', 'registry.sighup.io/fury/nginx'])('%s names our image', (name) => {
    expect(image(patched({ images: [{ name, newTag: '2' }] }))).toBe('docker.io/library/nginx:2');
  });

  test('the mirror applies afterwards, and lists the new image', () => {
    const images = [
      { name: 'nginx', newName: 'quay.io/x/nginx' },
      { name: 'acme/api', newTag: '2' },
    ];
    const cluster = patched({ images }, { common });
    expect(image(cluster)).toBe('m.example.com/x/nginx:1');
    expect(renderer(cluster).images).toEqual([
      { name: 'm.example.com/acme/api', newName: 'm.example.com/acme/api', newTag: '2' },
    ]);
    expect(cluster.inventory.images).toContainEqual({
      source: 'docker.io/acme/api:2',
      mirrored: 'm.example.com/acme/api:2',
    });
  });

  test.each([
    [deployment('web', pod({ containers: [{ name: 'web', image: 'busybox:1' }] }))],
    [[{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'busybox:1' }]],
    [[{ op: 'add', path: '/spec/template/spec/containers/0', value: { name: 'side', image: 'busybox:1' } }]],
  ])('an image that a patch brings is mirrored', (patch) => {
    expect(image(patched({ patches: [{ target: { name: 'web' }, patch }] }, { common }))).toBe(
      'm.example.com/library/busybox:1',
    );
  });
});

describe('what the user is told', () => {
  const secret = { name: 'token', namespace: 'shop', literals: ['a=hunter2'] };

  test.each<[string, CustomPatchesConfig, RegExp]>([
    [
      'a misspelt name',
      { patchesStrategicMerge: [deployment('shop-apii')] },
      /no Deployment shop\/shop-apii\n.*shop\/shop-api/,
    ],
    [
      'no namespace',
      { patchesStrategicMerge: [{ ...deployment('web'), metadata: { name: 'web' } }] },
      /nearest: Deployment shop\/web/,
    ],
    ['a missing file', { patchesStrategicMerge: ['./none.yaml'] }, /none.yaml does not exist/],
    ['broken YAML', { patchesStrategicMerge: ['a: 1\nb: [\n'] }, /patchesStrategicMerge\[0\]: the patch:\d/],
    ['no identity', { patches: [{ patch: 'spec: {}' }] }, /needs apiVersion, kind and metadata.name/],
    ['both forms', { patches: [{ patch: 'a: 1', path: 'a' }] }, /either patch or path/],
    ['a JSON patch with no target', { patches: [{ patch: label }] }, /needs a target/],
    ['a glob', { patches: [{ patch: label, target: { name: '*' } }] }, /not a regular expression/],
    [
      'an absent path',
      { patches: [{ patch: [{ op: 'remove', path: '/spec/x' }], target: { name: 'web' } }] },
      /shop\/web: cannot remove/,
    ],
    [
      'creating what exists',
      { configMapGenerator: [{ name: 'settings', namespace: 'shop' }] },
      /ConfigMap shop\/settings exists/,
    ],
    [
      'merging into nothing',
      { configMapGenerator: [{ name: 'none', behavior: 'merge' }] },
      /no ConfigMap default\/none/,
    ],
    ["a merge into a chart's Secret", { secretGenerator: [{ ...secret, behavior: 'merge' }] }, /committed/],
    [
      "a patch of a chart's Secret",
      { patchesStrategicMerge: [object('v1', 'Secret', 'token', { stringData: { a: 'hunter2' } })] },
      /committed/,
    ],
    [
      'the same as a JSON patch',
      { patches: [{ target: { kind: 'Secret' }, patch: [{ op: 'add', path: '/data/a', value: 'hunter2' }] }] },
      /committed/,
    ],
  ])('%s is an error', (_, config, message) => {
    const told = refusal(() => patched(config));
    expect(told).toMatch(message);
    expect(told).not.toContain('hunter2');
  });

  test('a target or an image that matches nothing is a warning', () => {
    const cluster = patched({
      patches: [{ target: { name: 'wbe' }, patch: label }],
      images: [{ name: 'docker.io/acme/apu', newTag: '2' }],
    });
    expect(warnings(cluster)).toMatch(/target: matches no object\n.*shop\/web[\s\S]*no container\n.*acme\/api/);
  });
});
