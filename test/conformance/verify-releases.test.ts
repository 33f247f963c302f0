import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { synthCluster, synthConstruct } from '../../lib/testing';
import { chart, expectFindings, FIXTURE_CHARTS, findings, install, object, rendered, shop } from './fixtures/shop';
import { needs } from './support';

const withHelm = needs({ programs: ['helm', 'kustomize'] });

withHelm.describe('verify: rendering', () => {
  test('a sound release is clean', () => expectFindings(shop({ values: { replicas: 2 } })));

  test("a chart that refuses its values fails, in Helm's words", () =>
    expectFindings(shop({ values: { replicas: 'two' } }), /^error: .*chart shop does not render: .*replicas/s));

  test("a chart is rendered for the cluster's Kubernetes version", () =>
    expectFindings(shop({}, [], { kubernetesVersion: '1.24.0' }), /^error: .*requires kubeVersion/));

  test('a chart that is not at hand is unchecked, and nothing is claimed about what it might make', () => {
    const client = object('v1', 'ConfigMap', 'client', { data: { url: 'http://anything.shop.svc' } });
    return expectFindings(shop({ chart: chart('shop', '2.0.0') }, [client]), /^warning: .*unchecked: .*shop-2\.0\.0/);
  });

  test('a version range finds the chart in the folder', () => expectFindings(shop({ chart: chart('shop', '1.x') })));

  test("a local chart is read from the tree's copy", () => {
    const folder = join(FIXTURE_CHARTS, 'shop-1.0.0');
    const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const files = new Map(
      paths
        .filter((path) => statSync(join(folder, path)).isFile())
        .map((path) => [path, readFileSync(join(folder, path))]),
    );
    return expectFindings(shop({ chart: { name: 'own', files }, values: { replica: 2 } }), /chart own does not know/);
  });

  test('valuesFrom lies under the inline values, and a targetPath is typed as Flux types it', async () => {
    const data = { 'values.yaml': 'replicas: 5\nservice: {port: 1}', count: '3' };
    const valuesFrom = [
      { kind: 'ConfigMap', name: 'settings' },
      { kind: 'ConfigMap', name: 'settings', valuesKey: 'count', targetPath: 'replicas' },
    ];
    const settings = object('v1', 'ConfigMap', 'settings', { data });
    const result = await rendered(shop({ values: { service: { port: 2 } }, spec: { valuesFrom } }, [settings]));
    expect(result.find('Deployment', 'shop').spec.replicas).toBe(3);
    expect(result.find('Service', 'shop').spec.ports[0].port).toBe(2);
  });

  test('a chart sees the APIs of the units before it, and no others', async () => {
    const configMaps = async (dependsOn: string[]) => {
      const cluster = synthConstruct((scope) => {
        install(scope, 'widgets');
        install(scope, 'shop', {}, { dependsOn });
      });
      return (await rendered(cluster)).all('ConfigMap').map(({ metadata }) => metadata.name);
    };
    expect(await configMaps(['widgets'])).toEqual(['shop-saw-widgets']);
    expect(await configMaps([])).toEqual([]);
  });
});

withHelm.describe('verify: value keys', () => {
  test.each([
    [{ replica: 2 }, /^error: .*values\.replica: chart shop does not know.*did you mean "replicas"/s],
    [{ service: { prot: 81 } }, /^error: .*values\.service\.prot: .*did you mean "port"/s],
    [{ tuning: { wrokers: 2 } }, /^error: .*values\.tuning\.wrokers: .*did you mean "workers"/s],
    [{ sessions: { enabled: true, sise: 2 } }, /^error: .*values\.sessions\.sise: .*did you mean "size"/s],
    [{ cache: { size: 2 } }, /^error: .*values\.cache: chart shop does not know/],
    [{ tuning: { sample: 2 } }, /^warning: .*values\.tuning\.sample: .*given the other values/],
  ])('%j is reported', (values, pattern) => expectFindings(shop({ values }), pattern));

  test.each([
    ['in a free-form map', { podLabels: { team: 'a' } }],
    ['in a map that is copied whole', { resources: { requests: { cpu: 1 } } }],
    ['that only a template knows', { tuning: { queue: 20 } }],
    ["set to the template's own default", { tuning: { queue: 10 } }],
    ['that another key switches on', { tuning: { tracing: true, sample: 2 } }],
    ['of a subchart under its alias', { sessions: { enabled: true, size: 2 } }],
    ['that removes a default', { resources: { limits: null } }],
  ])('a key %s passes', (_, values) => expectFindings(shop({ values })));
});

withHelm.describe('verify: patches', () => {
  const patched = (target: object, operation: object = { op: 'add', path: '/spec/replicas', value: 4 }) =>
    shop({ spec: { postRenderers: [{ kustomize: { patches: [{ target, patch: JSON.stringify([operation]) }] } }] } });
  const deployment = { kind: 'Deployment', name: 'shop' };

  test('a patch shows in the render', async () => {
    expect((await rendered(patched(deployment))).find('Deployment', 'shop').spec.replicas).toBe(4);
    await expectFindings(patched(deployment));
  });

  test.each([
    ['another name', { ...deployment, name: 'shoop' }, /Deployment shoop changes nothing.*renders: shop$/s],
    ['a namespace that the chart leaves out', { ...deployment, namespace: 'shop' }, /changes nothing.*namespace/s],
    ['a hook', { kind: 'Job', name: 'shop-migrate' }, /changes nothing.*Helm hook/s],
  ])('a patch aimed at %s fails', (_, target, pattern) => expectFindings(patched(target), pattern));

  test('a patch that says what is so already fails', () =>
    expectFindings(patched(deployment, { op: 'add', path: '/spec/replicas', value: 1 }), /^error: .*changes nothing/));

  test('a patch with a selector is reported only when it is idle in every release that has it', async () => {
    const inBoth = (annotationSelector: string) =>
      synthConstruct((scope) => {
        const patch = JSON.stringify([{ op: 'add', path: '/metadata/labels', value: { team: 'a' } }]);
        const target = { kind: 'Deployment', annotationSelector };
        const spec = { postRenderers: [{ kustomize: { patches: [{ target, patch }] } }] };
        for (const name of ['widgets', 'shop'] as const) install(scope, name, { spec });
      });
    await expectFindings(inBoth('!absent'));
    await expectFindings(inBoth('absent'), /^warning: .*changes nothing in any chart/);
  });

  test('a patch that cannot be applied fails', () =>
    expectFindings(patched(deployment, { op: 'remove', path: '/spec/absent' }), /^error: .*a post-renderer fails/));

  test('the post-renderer that protects data may be idle', () =>
    expectFindings(synthConstruct((scope) => install(scope, 'widgets', {}))));
});

withHelm.describe('verify: mirror', () => {
  const common = { registry: 'mirror.example.com/cache' };
  const moved = {
    image: { registry: common.registry },
    hookImage: `${common.registry}/example/migrate:1`,
    helperImage: `${common.registry}/example/helper:1`,
  };

  test('a tree with every image moved is clean', () => expectFindings(shop({ values: moved }, [], { common })));

  test.each([
    ['a container', { image: { registry: 'docker.io' } }, /^error: .*Deployment.*docker\.io\/example\/shop:1 does not/],
    ['a hook', { hookImage: 'quay.io/example/migrate:1' }, /^error: .*Job shop\/shop-migrate.*quay\.io/],
    ['an argument', { helperImage: 'ghcr.io/example/helper:1' }, /^error: .*args\[0\]: ghcr\.io\/example\/helper:1/],
    ['a name with no host', { hookImage: 'busybox:1' }, /^error: .*busybox:1 does not come from the mirror/],
    ['another private host', { hookImage: 'images.corp.example/a:1' }, /^warning: .*images\.corp\.example/],
  ])('an image left in %s is reported', (_, left, pattern) =>
    expectFindings(shop({ values: { ...moved, ...left } }, [], { common }), pattern),
  );

  test('a mirror per upstream registry counts', async () => {
    const registries = { 'docker.io': 'hub.example.com', 'quay.io': 'quay.example.com' };
    const values = { image: { registry: 'hub.example.com' }, hookImage: 'quay.example.com/example/migrate:1' };
    const cluster = synthCluster({ common: { registries } }, (scope) => install(scope, 'shop', { values }));
    expect(await findings(cluster)).toEqual([expect.stringContaining('ghcr.io/example/helper:1')]);
  });
});
