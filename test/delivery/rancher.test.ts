import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { ApiObject, JsonPatch } from 'cdk8s';
import fc from 'fast-check';
import { ClusterChart, Fleet, type FleetApp, Release, Unit } from '../../lib';
import { deepMerge } from '../../lib/base/json';
import { additions, commonPart, remainder } from '../../lib/engines/rancher-fleet/sharing';
import { applyJsonPatch } from '../../lib/patches/json-patch';
import { readClusterTree } from '../../lib/review/tree';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, refusal, synthTo } from '../support/output';
import { deliverByRancher, RANCHER } from '../support/rancher';

const CHART = { repository: 'https://charts.example.com', name: 'shop', version: '1.10.0' };
const configMap = (name: string, data: Record<string, string> = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default' },
  data,
});

/** Clusters of these names, each with what `add` puts into it. */
function clusters(names: string[], add: (chart: ClusterChart, name: string) => unknown) {
  return (app: FleetApp) => {
    for (const name of names) add(new ClusterChart(app, name), name);
  };
}

const shop = (chart: ClusterChart, props = {}, unit = {}) =>
  new Release(new Unit(chart, 'shop', unit), 'shop', { namespace: 'shop', chart: CHART, ...props });
const refused = (add: (chart: ClusterChart, name: string) => unknown, names = ['a']) =>
  refusal(() => deliverByRancher(clusters(names, add)));

describe('a release', () => {
  test('is a bundle with its own names, that waits and is not templated again', () => {
    const tree = deliverByRancher(
      clusters(['a'], (chart) => shop(chart, { values: { url: 's3://${KEY}', off: null } })),
    );
    expect(tree.fleetYaml('shop')).toEqual({
      name: 'flotilla-shop',
      dependsOn: [{ name: 'flotilla-namespaces', acceptedStates: ['Ready', 'Modified'] }],
      defaultNamespace: 'shop',
      keepResources: true,
      helm: {
        repo: 'https://charts.example.com',
        chart: 'shop',
        version: '1.10.0',
        releaseName: 'shop',
        disablePreProcess: true,
        takeOwnership: true,
        timeoutSeconds: 600,
        waitForJobs: true,
        values: { url: 's3://${KEY}', off: null },
      },
      overrideTargets: [{ clusterSelector: { matchLabels: { 'flotilla/cluster': 'a' } } }],
    });
  });

  test.each([
    [{ repository: 'oci://r.example.com/charts/', name: 'shop', version: '1.0.0' }, 'oci://r.example.com/charts/shop'],
    [
      { gitUrl: 'https://g.example.com/r.git', path: './shop', ref: { tag: 'v1' } },
      'git::https://g.example.com/r.git//shop?ref=v1',
    ],
    [{ gitUrl: 'ssh://git@g.example.com/r.git', path: '.' }, 'git::ssh://git@g.example.com/r.git'],
  ])('from %j has the chart %s', (source, chart) => {
    const { helm } = deliverByRancher(clusters(['a'], (one) => shop(one, { chart: source }))).fleetYaml('shop');
    expect([helm.chart, helm.repo]).toEqual([chart, undefined]);
  });

  test('takes a local chart into its folder, once for each content', () => {
    const files = (name: string) =>
      new Map([
        ['Chart.yaml', `name: shop # ${name === 'c' ? 'new' : 'old'}`],
        ['fleet.yaml', '{}'],
      ]);
    const tree = deliverByRancher(
      clusters(['a', 'b', 'c'], (chart, name) => shop(chart, { chart: { name: 'shop', files: files(name) } })),
    );
    expect(tree.paths('bundles/shop/charts/')).toEqual(['shop/Chart.yaml', 'shop-c/Chart.yaml']);
    const charts = tree.fleetYaml('shop').targetCustomizations.map(({ name, helm }: any) => [name, helm.chart]);
    expect(charts).toEqual([
      ['a', 'charts/shop'],
      ['c', 'charts/shop-c'],
    ]);
  });

  test('keeps what an escape hatch and a post-renderer did', () => {
    const patch = { target: { kind: 'Deployment' }, patch: '[{"op":"add","path":"/spec/paused","value":true}]' };
    const tree = deliverByRancher(
      clusters(['a', 'b'], (chart, name) => {
        const images = name === 'b' ? [{ name: 'shop', newTag: '2' }] : undefined;
        const release = shop(chart, {
          spec: { postRenderers: [{ kustomize: { patches: [patch] } }, { kustomize: { images } }] },
        });
        ApiObject.of(release).addJsonPatch(JsonPatch.add('/spec/timeout', '1h30m'));
      }),
    );
    const { helm, targetCustomizations } = tree.fleetYaml('shop');
    expect(helm.timeoutSeconds).toBe(5400);
    expect(targetCustomizations.map(({ kustomize }: any) => kustomize.dir)).toEqual(['overlays/a', 'overlays/b']);
    expect(tree.yaml('bundles/shop/overlays/b/kustomization.yaml')).toMatchObject({
      patches: expect.arrayContaining([{ ...patch, target: { ...patch.target, annotationSelector: '!helm.sh/hook' } }]),
      images: [{ name: 'shop', newTag: '2' }],
    });
  });

  test('has no chart at the root when the versions differ, since Fleet would fetch the newest too', () => {
    const tree = deliverByRancher(
      clusters(['a', 'b'], (chart, name) =>
        shop(chart, { chart: { ...CHART, version: name === 'a' ? '1.0.0' : '2.0.0' } }),
      ),
    );
    const { helm, targetCustomizations } = tree.fleetYaml('shop');
    expect([helm.repo, helm.chart, helm.version]).toEqual([undefined, undefined, undefined]);
    expect(targetCustomizations[1].helm).toEqual({ repo: CHART.repository, chart: 'shop', version: '2.0.0' });
  });

  test('and the objects beside it are two bundles, and what waits for the unit waits for both', () => {
    const tree = deliverByRancher(
      clusters(['a'], (chart) => {
        const unit = new Unit(chart, 'shop').add(configMap('settings'));
        new Release(unit, 'shop', { namespace: 'default', chart: CHART });
        new Release(unit, 'cache', { namespace: 'default', chart: CHART, spec: { dependsOn: [{ name: 'shop' }] } });
        new Unit(chart, 'empty', { dependsOn: ['shop'] });
        new Unit(chart, 'last', { dependsOn: ['empty'] }).add(configMap('last'));
      }),
    );
    const waits = (bundle: string) => tree.fleetYaml(bundle).dependsOn.map(({ name }: any) => name);
    expect(tree.paths('bundles/shop/')).toEqual(['fleet.yaml', 'kustomization.yaml']);
    expect(waits('shop-cache')).toEqual(['flotilla-shop']);
    expect(waits('last')).toEqual(['flotilla-empty']);
    expect(waits('empty')).toEqual(['flotilla-shop', 'flotilla-shop-cache', 'flotilla-shop-manifests']);
  });
});

describe('plain objects', () => {
  test('CRDs go ahead of their objects, in a bundle of their own', () => {
    const crd = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'toys.example.com' },
      spec: { group: 'example.com', names: { kind: 'Toy' } },
    };
    const toy = { apiVersion: 'example.com/v1', kind: 'Toy', metadata: { name: 'top' } };
    const tree = deliverByRancher(clusters(['a'], (chart) => new Unit(chart, 'toys').add(crd, toy)));
    expect(tree.fleetYaml('toys').dependsOn).toMatchObject([{ name: 'flotilla-toys-crds' }]);
    expect(tree.paths('bundles/toys-crds/')).toEqual([
      'fleet.yaml',
      expect.stringMatching(/^customresourcedefinition/),
    ]);
  });

  test('what Flux would never prune is kept through a Helm upgrade and the loss of its bundle', () => {
    const tree = deliverByRancher(
      clusters(['a'], (chart) => {
        shop(chart, {}, { holdsData: 'the orders' });
        new Unit(chart, 'own').add({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'own' } }, configMap('x'));
      }),
    );
    const keep = { 'helm.sh/resource-policy': 'keep' };
    expect(['shop', 'namespaces', 'own'].map((one) => tree.fleetYaml(one).keepResources)).toEqual([
      true,
      true,
      undefined,
    ]);
    expect(tree.yaml('bundles/namespaces/0-namespace.shop.yaml').metadata.annotations).toEqual(keep);
    expect(tree.yaml('bundles/own/0-namespace.own.yaml').metadata.annotations).toEqual(keep);
    expect(tree.yaml('bundles/own/configmap.default.x.yaml').metadata.annotations).toBeUndefined();
  });

  test('no name makes a file that Fleet would take for a patch, or two objects share one', () => {
    const role = (name: string) => ({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name },
    });
    const tree = deliverByRancher(
      clusters(['a'], (chart) => new Unit(chart, 'roles').add(...['a_patch', 'a:patch', 'a-patch'].map(role))),
    );
    expect(tree.paths('bundles/roles/').filter((path) => /^clusterrole\.[a-z0-9.-]+$/.test(path))).toHaveLength(3);
  });
});

describe('sharing', () => {
  const fleet =
    (count: number, retention: (name: string) => string = () => '7d') =>
    (app: FleetApp) =>
      void new Fleet(app, 'fleet', {
        clusters: Array.from({ length: count }, (_, index) => ({ name: `c${String(index).padStart(3, '0')}` })),
        defaults: ({ name }) => ({
          modules: {
            ingress: { baseDomain: `${name}.example.com`, haproxy: { type: 'single', tls: { provider: 'none' } } },
            monitoring: { type: 'prometheus', prometheus: { retentionTime: retention(name) } },
          },
        }),
      });
  const bytes = ({ files }: { files: Record<string, string> }) =>
    Object.entries(files).reduce((sum, [path, text]) => sum + (path.startsWith('bundles/') ? text.length : 0), 0);

  test('200 clusters are not 200 copies', () => {
    const [one, many] = [deliverByRancher(fleet(1)), deliverByRancher(fleet(200))];
    expect(bytes(many)).toBeLessThan(25 * bytes(one));
    expect(many.fleetYaml('haproxy-ingress').targetCustomizations).toBeUndefined();
    expect(many.yaml('bundles/grafana-ingress/overlays/c007/ingress.monitoring.grafana_patch.yaml')).toEqual([
      { op: 'add', path: '/spec/rules/0/host', value: 'grafana.c007.example.com' },
    ]);
  });

  test('the order in which clusters are declared changes no byte', () => {
    const build = (names: string[]) =>
      clusters(names, (chart, name) => new Unit(chart, 'x').add(configMap('x', { odd: String(name === 'b') })));
    expect(deliverByRancher(build(['c', 'b', 'a'])).files).toEqual(deliverByRancher(build(['a', 'b', 'c'])).files);
  });

  const key = fc.constantFrom('a', 'b', 'c/~d', '0');
  const { value } = fc.letrec<{ value: any }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, false, 0, '', 'on', '1.20'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }));
  const maps = fc.array(fc.dictionary(key, value, { noNullPrototype: true }), { minLength: 1, maxLength: 4 });

  test('the common part and the rest give each whole back, by merging and by patching', () => {
    fc.assert(
      fc.property(maps, (all) => {
        const [merged, patched]: any[] = [commonPart(all), commonPart(all, true)];
        for (const whole of all) {
          expect(deepMerge(merged, remainder(whole, merged))).toEqual(whole);
          expect(applyJsonPatch(patched, additions(whole, patched) as any)).toEqual(whole);
        }
      }),
      { seed: 7, numRuns: 500 },
    );
  });

  test('each cluster reads back as it was given, whatever the others have', () => {
    fc.assert(
      fc.property(maps, (all) => {
        const names = all.map((_, index) => `c${index}`);
        const toys = (index: number) =>
          Object.keys(all[index] ?? {}).map((name, position) => ({
            apiVersion: 'example.com/v1',
            kind: 'Toy',
            metadata: { name: `toy-${position}` },
            spec: { [name]: all[index]?.[name] },
          }));
        const { files } = deliverByRancher(
          clusters(names, (chart, name) => {
            shop(chart, { values: all[names.indexOf(name)] });
            new Unit(chart, 'toys').add(...toys(names.indexOf(name)));
          }),
        );
        const root = folderWith(files);
        for (const [index, name] of names.entries()) {
          const objects: any[] = readClusterTree(join(root, 'clusters', name)).units.flatMap((unit) =>
            unit.objects.map(({ object }) => object),
          );
          expect(objects.find(({ kind }) => kind === 'HelmRelease').spec.values ?? {}).toEqual(all[index]);
          const found = objects
            .filter(({ kind }) => kind === 'Toy')
            .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
          expect(found).toMatchObject(toys(index));
          expect(found.map(({ spec }) => spec)).toEqual(toys(index).map(({ spec }) => spec));
        }
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  describe('diff', () => {
    const diff = (before: (app: FleetApp) => void, after: (app: FleetApp) => void) =>
      flotilla('diff', folderWith(deliverByRancher(before).files), folderWith(deliverByRancher(after).files));

    test('names the clusters and the value, though the shared file changes for all', async () => {
      const { status, stdout } = await diff(
        fleet(5),
        fleet(5, (name) => (name === 'c003' ? '30d' : '7d')),
      );
      expect(status).toBe(0);
      expect(stdout).toContain(
        'c003: release monitoring/kube-prometheus-stack prometheus.prometheusSpec.retention 7d -> 30d',
      );
      expect(stdout).not.toContain('c001');
    });

    test('stops at a lost unit with data, a lost cluster, and a change of engine', async () => {
      const both = clusters(['a', 'b'], (chart) => shop(chart, {}, { holdsData: 'the orders' }));
      const lost = await diff(
        both,
        clusters(['a'], (chart) => new Unit(chart, 'x').add(configMap('x'))),
      );
      expect(lost.status).toBe(3);
      expect(lost.stdout).toMatch(/unit shop goes away[\s\S]*helm -n shop uninstall shop/);
      expect(lost.stdout).toContain('the cluster goes away');
      const flux = folderWith();
      synthTo(flux, both);
      const moved = await flotilla('diff', flux, folderWith(deliverByRancher(both).files));
      expect([moved.status, moved.stdout]).toEqual([
        3,
        expect.stringContaining('the delivery changes from flux to rancher-fleet'),
      ]);
    });
  });
});

describe('dependsOn, which Fleet has once for all clusters', () => {
  test('what only some clusters have is in a selector, beside a bundle that all have', () => {
    const tree = deliverByRancher(
      clusters(['a', 'b'], (chart, name) => {
        if (name === 'a') new Unit(chart, 'database').add(configMap('database'));
        shop(chart, {}, { after: ['database'] });
      }),
    );
    expect(tree.fleetYaml('shop').dependsOn[1].selector).toEqual({
      matchExpressions: [
        { key: 'fleet.cattle.io/bundle-name', operator: 'In', values: ['flotilla-database', 'flotilla-namespaces'] },
      ],
    });
  });

  test('a wait that would match nothing on some cluster is refused', () => {
    const add = (chart: ClusterChart, name: string) => {
      if (name === 'a') new Unit(chart, 'database').add(configMap('database'));
      new Unit(chart, 'app', { after: ['database'] }).add(configMap('app'));
    };
    expect(refused(add, ['a', 'b'])).toContain(
      'bundle app: waits for database on some clusters and for nothing on others',
    );
  });

  test('opposite orders on two clusters are refused', () => {
    const add = (chart: ClusterChart, name: string) => {
      new Unit(chart, 'x', { dependsOn: name === 'a' ? ['y'] : [] }).add(configMap('x'));
      new Unit(chart, 'y', { dependsOn: name === 'b' ? ['x'] : [] }).add(configMap('y'));
    };
    expect(refused(add, ['a', 'b'])).toMatch(/one order of bundles.* y -> x -> y/);
  });
});

describe('what Fleet cannot do is refused by name', () => {
  test.each([
    [
      { spec: { valuesFrom: [{ kind: 'Secret', name: 's', targetPath: 'a' }] } },
      'valuesFrom with a targetPath (Secret s)',
    ],
    [{ spec: { valuesFrom: [{ kind: 'Secret', name: 's', optional: true }] } }, 'an optional valuesFrom'],
    [{ spec: { kubeConfig: { secretRef: { name: 'k' } } } }, 'spec.kubeConfig'],
    [{ spec: { install: { disableHooks: true } } }, 'spec.install.disableHooks'],
    [{ spec: { install: { crds: 'Skip' } } }, 'spec.install.crds: Skip'],
    [
      { values: { a: { b: 'global.fleet.clusterLabels.env' } } },
      'a value that starts with global.fleet.clusterLabels.',
    ],
  ])('%j', (props, what) => {
    expect(refused((chart) => shop(chart, props))).toContain(
      `HelmRelease shop/shop: Rancher Fleet cannot deliver ${what}`,
    );
  });

  test("Flux's own fields and kinds", () => {
    expect(refused((chart) => shop(chart, {}, { kustomization: { postBuild: {} } }))).toContain(
      'kustomization.postBuild',
    );
    const alert = { apiVersion: 'notification.toolkit.fluxcd.io/v1beta3', kind: 'Alert', metadata: { name: 'x' } };
    expect(refused((chart) => new Unit(chart, 'x').add(alert))).toContain('Alert x, which only Flux acts on');
  });

  test('a field of the whole bundle that differs by cluster', () => {
    const add = (chart: ClusterChart, name: string) => shop(chart, { spec: { suspend: name === 'a' } });
    expect(refused(add, ['a', 'b'])).toContain('bundle shop: paused differs from cluster to cluster');
  });

  test('members that a hub drives', () => {
    const build = (app: FleetApp) => void new Fleet(app, 'fleet', { clusters: [{ name: 'a' }], driveFromHub: true });
    expect(refusal(() => deliverByRancher(build))).toContain('cannot deliver the members that a hub drives');
  });

  const noise = (bytes: number) => createHash('shake256', { outputLength: bytes }).update('seed').digest('base64');
  const big = (text: string) => (chart: ClusterChart) => new Unit(chart, 'big').add(configMap('big', { text }));

  test('a bundle that is too large, with its size; text that packs well passes', () => {
    expect(refused(big(noise(2_000_000)))).toMatch(
      /bundle big: would take 2,[67]\d\d,\d{3} bytes as a Bundle.* 1,572,864/,
    );
    expect(refused(big(noise(600_000)))).toMatch(/bytes as a Helm release.* 1,048,576/);
    expect(refused((chart) => shop(chart, { values: { text: noise(900_000) } }))).toContain(
      "the Secret of its clusters' values",
    );
    expect(deliverByRancher(clusters(['a'], big('ab'.repeat(1_000_000)))).paths('bundles/big/')).toHaveLength(2);
  });

  test('two versions of a large chart in one bundle, unless its files are kept in a registry', () => {
    const monitored = (second: string) => (app: FleetApp) => {
      for (const [name, version] of Object.entries({ a: '88.5.3', b: second })) {
        new ClusterChart(app, name, {
          modules: { monitoring: { type: 'prometheus', kubePrometheusStack: { chart: { version } } } },
        });
      }
    };
    expect(deliverByRancher(monitored('88.5.3')).fleetYaml('kube-prometheus-stack').helm.version).toBe('88.5.3');
    expect(refusal(() => deliverByRancher(monitored('88.5.4')))).toMatch(
      /bundle kube-prometheus-stack: would take 2,9.* with 2 versions of its chart.*ociRegistrySecret/s,
    );
    const stored = deliverByRancher(monitored('88.5.4'), { rancherFleet: { ociRegistrySecret: 'store' } });
    expect(stored.objects('gitrepos')[0].spec.ociRegistrySecret).toBe('store');
  });

  test('one cluster alone, and nothing is written', () => {
    const out = folderWith();
    const { status, stderr } = synthTo(
      out,
      clusters(['a', 'b'], (chart) => shop(chart)),
      { ...RANCHER, clusters: ['a'] },
    );
    expect([status, stderr, filesIn(out)]).toEqual([1, expect.stringContaining('all clusters share each bundle'), {}]);
  });
});

describe('the objects beside the bundles', () => {
  test('each workspace has its clusters, a group, and a GitRepo that scans the bundles alone', () => {
    const tree = deliverByRancher(
      (app) => {
        new ClusterChart(app, 'a', {
          labels: { env: 'prod' },
          rancherCluster: { kubeConfigSecret: 'a', managedAgent: false },
        });
        new ClusterChart(app, 'local', { rancherCluster: { namespace: 'fleet-local', agentAffinity: {} } });
      },
      { gitPath: 'infra/out', gitBranch: 'live', sourceSecret: 'git-login', rancherFleet: { name: 'platform' } },
    );
    expect(tree.objects('clusters').map(({ metadata, spec }) => [metadata, spec])).toEqual([
      [
        {
          name: 'a',
          namespace: 'fleet-default',
          labels: { env: 'prod', 'flotilla/cluster': 'a', 'fleet.cattle.io/non-managed-agent': 'true' },
        },
        { kubeConfigSecret: 'a' },
      ],
      [{ name: 'local', namespace: 'fleet-local', labels: { 'flotilla/cluster': 'local' } }, { agentAffinity: {} }],
    ]);
    expect(tree.objects('groups').map(({ metadata }) => metadata.namespace)).toEqual(['fleet-default', 'fleet-local']);
    expect(tree.objects('gitrepos')[1]).toMatchObject({
      metadata: { name: 'platform', namespace: 'fleet-local' },
      spec: {
        branch: 'live',
        clientSecretName: 'git-login',
        paths: ['infra/out/bundles'],
        targets: [{ clusterGroup: 'platform' }],
      },
    });
  });

  test('the agent of a cluster with no pod network yet runs without one', () => {
    const tree = deliverByRancher(
      (app) => void new ClusterChart(app, 'a', { modules: { networking: { type: 'calico' } } }),
    );
    expect(tree.objects('clusters')[0].spec).toMatchObject({
      hostNetwork: true,
      agentTolerations: [{ key: 'node.kubernetes.io/not-ready' }],
    });
  });

  test('with no URL there is no GitRepo, and a warning', () => {
    const tree = deliverByRancher(
      clusters(['a'], (chart) => shop(chart)),
      { gitUrl: undefined },
    );
    expect(tree.paths('objects/')).toEqual(['clusters.yaml', 'groups.yaml']);
    expect(tree.clusters[0]?.warnings).toMatchObject([{ field: 'gitUrl' }]);
  });

  test("the GitRepo's shard must be one that the plugin sets up", () => {
    const build = (app: FleetApp) =>
      void new ClusterChart(app, 'a', { plugins: { rancherFleet: { type: 'rancher', shards: [{ id: 'east' }] } } });
    expect(refusal(() => deliverByRancher(build, { rancherFleet: { shard: 'eats' } }))).toMatch(
      /rancherFleet.shard: is no shard.*east/,
    );
    const tree = deliverByRancher(build, { rancherFleet: { shard: 'east' } });
    expect(tree.objects('gitrepos')[0].metadata.labels).toEqual({ 'fleet.cattle.io/shard-ref': 'east' });
    // Helm would take the whole ConfigMap from Rancher.
    expect(tree.paths('bundles/')).toEqual([]);
    expect(tree.yaml('clusters/a/shared.yaml').metadata.name).toBe('rancher-config');
  });
});

describe("a chart's login", () => {
  const withLogin = (secretOf: (cluster: string) => string) =>
    clusters(['a', 'b'], (chart, name) => shop(chart, { chart: { ...CHART, secretName: secretOf(name) } }));

  test('goes to the GitRepo, for that repository alone', () => {
    const [{ spec }] = deliverByRancher(withLogin(() => 'login')).objects('gitrepos');
    const getsLogin = (url: string) => new RegExp(spec.helmRepoURLRegex).test(url);
    expect(spec.helmSecretName).toBe('login');
    expect([CHART.repository, `${CHART.repository}/shop.tgz`].filter(getsLogin)).toHaveLength(2);
    expect([`${CHART.repository}.example.net`, 'https://charts-example.com'].filter(getsLogin)).toEqual([]);
  });

  test('is read by path where bundles have different ones', () => {
    const two = clusters(['a'], (chart) => {
      shop(chart, { chart: { ...CHART, secretName: 'one' } });
      const other = { ...CHART, repository: 'https://toys.example.com', secretName: 'two' };
      new Release(new Unit(chart, 'toys'), 'toys', { namespace: 'toys', chart: other });
    });
    const tree = deliverByRancher(two);
    const [{ spec }] = tree.objects('gitrepos');
    expect([spec.helmSecretName, spec.helmSecretNameForPaths]).toEqual([undefined, 'flotilla-chart-logins']);
    expect('https://toys.example.com').toMatch(new RegExp(spec.helmRepoURLRegex));
  });

  test('is refused beside another in one bundle, unless the app names the one to use', () => {
    const two = withLogin((name) => `login-${name}`);
    expect(refusal(() => deliverByRancher(two))).toContain('bundle shop name the logins login-a, login-b');
    const rancherFleet = { helmSecretName: 'all', helmRepoURLRegex: '^https://charts' };
    expect(deliverByRancher(two, { rancherFleet }).objects('gitrepos')[0].spec).toMatchObject(rancherFleet);
  });
});

test("a Fleet's groups are ClusterGroups of its members, for a rollout's partitions to name", () => {
  const group = (name: string) => ({ name, labels: { wave: '1' }, selector: { matchLabels: { env: 'prod' } } });
  const members = ['c', 'b', 'a'].map((name) => ({ name, labels: { env: name === 'b' ? 'dev' : 'prod' } }));
  const build = (app: FleetApp) =>
    void new Fleet(app, 'fleet', { clusters: members, groups: ['prod', 'Not a name', 'own'].map(group) });
  const clusterGroups = [{ name: 'own', selector: {} }];
  const [, ...groups] = deliverByRancher(build, { rancherFleet: { clusterGroups } }).objects('groups');
  expect(groups.map(({ metadata, spec }) => [metadata.name, metadata.labels, spec.selector])).toEqual([
    ['prod', { wave: '1' }, { matchExpressions: [{ key: 'flotilla/cluster', operator: 'In', values: ['a', 'c'] }] }],
    ['own', undefined, {}],
  ]);
});

test('a secret that a chart takes as values is a values file, outside the tree', () => {
  const out = join(folderWith(), 'dist');
  const location = { provider: 'aws', bucket: 'b', region: 'eu-west-1' } as const;
  const storage = { location, secretName: 'bucket', credentials: { accessKey: '0123', secretKey: 'canary-key' } };
  synthTo(
    out,
    (app) => void new Fleet(app, 'fleet', { clusters: [{ name: 'a' }], plugins: { backup: { storage } } }),
    RANCHER,
  );
  const tree = filesIn(out);
  expect(tree['bundles/velero/fleet.yaml']).toContain('key: values.yaml');
  expect(JSON.stringify(tree)).not.toContain('canary-key');
  const [, encoded = ''] =
    /values.yaml: "?([\w+/=]+)/.exec(filesIn(`${out}.secrets`)['a/secret_velero_bucket.yaml'] ?? '') ?? [];
  expect(Buffer.from(encoded, 'base64').toString()).toBe('fleetAccessKey: "0123"\nfleetSecretKey: canary-key\n');
});
