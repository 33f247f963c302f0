import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Ajv from 'ajv/dist/2020';
import { loadAll } from 'js-yaml';
import { ClusterChart, Release, Unit } from '../../lib';
import { toYamlDocuments } from '../../lib/base/yaml/writer';
import { selects } from '../../lib/kernel/selectors';
import { clusterDirectories, readClusterTree } from '../../lib/review/tree';
import { checkCluster } from '../../lib/review/verify';
import { synthTo } from '../support/output';
import { exampleRepository, manifestsOf, objectsOf, RANCHER, sorted } from '../support/rancher';
import { Mirror } from './flux/mirror';
import { API_SERVER, type ApiServer, dataPath, needs, realCrd, tempFolder, withApiServer } from './support';
import { renderer } from './support/render';

const byFlux = clusterDirectories(join(__dirname, '../../dist')).map((folder) => readClusterTree(folder));
const charts = byFlux.flatMap(({ inventory }) =>
  inventory.releases.map(({ chart, version }) => ({ name: chart, version })),
);

const read = (...path: string[]): any[] => loadAll(readFileSync(join(...path), 'utf8'));
const objectsIn = (root: string) =>
  readdirSync(join(root, 'dist/objects')).flatMap((name) =>
    name.endsWith('.yaml') ? read(root, 'dist/objects', name) : [],
  );
const bundlesIn = (root: string) => readdirSync(join(root, 'dist/bundles')).filter((name) => !name.startsWith('.'));

async function withFleetCrds<T>(root: string, work: (server: ApiServer) => Promise<T>): Promise<T> {
  return withApiServer(async (server) => {
    const kinds = ['Cluster', 'ClusterGroup', 'GitRepo', 'Bundle', 'BundleDeployment', 'BundleNamespaceMapping'];
    const crds = await Promise.all(kinds.map((kind) => realCrd(`fleet.cattle.io/${kind}`)));
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'fleet-default' } };
    for (const object of [...crds, namespace, ...objectsIn(root)]) expect(await server.apply(object)).toBeUndefined();
    return work(server);
  });
}

/** Rancher's program, with this server as the only one that it knows. */
function fleetIn(root: string, server: ApiServer, proxy = {}) {
  const env = { PATH: process.env.PATH, HOME: root, KUBECONFIG: server.kubeconfig, ...proxy };
  return {
    async fleet(...args: string[]): Promise<any[]> {
      const { stdout } = await promisify(execFile)('fleet', args, { cwd: root, env, maxBuffer: 2 ** 28 });
      // `fleet apply` puts no marker between its documents.
      return loadAll(stdout.replace(/^apiVersion:/gm, '---\n$&')).filter(Boolean);
    },
    saved(objects: any[]): string {
      writeFileSync(join(root, 'input.yaml'), toYamlDocuments(objects));
      return 'input.yaml';
    },
  };
}

needs({ data: true }).test("every fleet.yaml of the example passes Fleet's own schema", () => {
  const schema = JSON.parse(
    readFileSync(dataPath('upstream/schemas/rancher-fleet.yaml-main-3b2c622.schema.json'), 'utf8'),
  );
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  const root = exampleRepository();
  expect(bundlesIn(root).length).toBeGreaterThan(30);
  for (const bundle of bundlesIn(root)) {
    validate(read(root, 'dist/bundles', bundle, 'fleet.yaml')[0]);
    expect([bundle, validate.errors]).toEqual([bundle, null]);
  }
});

needs({ data: true, programs: API_SERVER }).test(
  "Fleet's CRDs accept the objects, and each bundle's options",
  async () => {
    const root = exampleRepository();
    await withFleetCrds(root, async (server) => {
      for (const bundle of bundlesIn(root)) {
        const [{ name, overrideTargets, targetCustomizations = [], ...options }] = read(
          root,
          'dist/bundles',
          bundle,
          'fleet.yaml',
        );
        const spec = {
          ...options,
          targets: [...targetCustomizations, ...overrideTargets],
          targetRestrictions: overrideTargets,
        };
        const metadata = { name, namespace: 'fleet-default' };
        expect(
          await server.apply({ apiVersion: 'fleet.cattle.io/v1alpha1', kind: 'Bundle', metadata, spec }),
        ).toBeUndefined();
      }
    });
  },
);

needs({ charts }).test('flotilla verify is clean', async () => {
  for (const tree of clusterDirectories(join(exampleRepository(), 'dist')).map((folder) => readClusterTree(folder))) {
    const rendered = await renderer.render(tree);
    expect(rendered.releases.map(({ outcome }) => outcome.type)).toEqual(tree.inventory.releases.map(() => 'rendered'));
    expect(await checkCluster(rendered, renderer)).toEqual([]);
  }
});

needs({ data: true, charts, programs: [...API_SERVER, 'fleet'] }).test(
  "Rancher's own program gives each cluster what Flux would, and every dependency is one that it can meet",
  async () => {
    const mirror = new Mirror('');
    await mirror.start(charts);
    const root = exampleRepository({ chartRepository: `http://${mirror.host}/charts` });
    await withFleetCrds(root, async (server) => {
      const { fleet, saved } = fleetIn(root, server, mirror.proxy);
      const bundles = await fleet('apply', '-n', 'fleet-default', '-o', '-', 'flotilla', 'dist/bundles');
      expect(bundles.map(({ metadata }) => metadata.name).sort()).toEqual(
        bundlesIn(root)
          .map((name) => `flotilla-${name}`)
          .sort(),
      );
      const deployments: any[] = [];
      for (const bundle of bundles) {
        // etcd's limit holds here, with the real chart inside.
        expect(await server.apply({ ...bundle, status: undefined })).toBeUndefined();
        const [content, ...targeted] = await fleet('target', '-b', saved([bundle]));
        for (const one of targeted) {
          const isChart = one.spec.options.helm.chart !== undefined;
          const rendered = isChart ? [] : (await fleet('deploy', '--dry-run', '-i', saved([content, one])))[0];
          deployments.push({ ...one, rendered });
        }
      }
      for (const tree of byFlux) {
        const own = deployments.filter(({ metadata }) => metadata.labels['fleet.cattle.io/cluster'] === tree.name);
        const releases = own.flatMap(({ spec: { options } }) => {
          const { releaseName, chart, version, values = {} } = options.helm;
          return chart ? [[releaseName, [options.defaultNamespace, chart, version, values]]] : [];
        });
        const wanted = objectsOf(tree)
          .filter(({ kind }) => kind === 'HelmRelease')
          .map(({ metadata, spec }) => [
            spec.releaseName,
            [metadata.namespace, spec.chart.spec.chart, spec.chart.spec.version, spec.values ?? {}],
          ]);
        expect(Object.fromEntries(releases)).toEqual(Object.fromEntries(wanted));
        expect(sorted(own.flatMap(({ rendered }) => rendered).map(withoutFleetMarks))).toEqual(manifestsOf(tree));
        for (const { name, selector = { matchLabels: { 'fleet.cattle.io/bundle-name': name } } } of own.flatMap(
          ({ spec }) => spec.dependsOn ?? [],
        )) {
          expect([selector, own.some(({ metadata }) => selects(selector, metadata.labels))]).toEqual([selector, true]);
        }
      }
    }).finally(() => mirror.stop());
    expect(mirror.outside).toEqual([]);
  },
  900_000,
);

needs({ data: true, programs: [...API_SERVER, 'fleet'] }).test(
  "Fleet's own deployer applies a post-renderer, and leaves a Namespace that has left its bundle",
  async () => {
    const root = tempFolder();
    const files = new Map([
      ['Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n'],
      ['templates/shop.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: shop }\ndata: { size: none }\n'],
    ]);
    const chart = { name: 'shop', files };
    const note = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'note', namespace: 'default' } };
    const old = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'old' } };
    const synth = (extra: any[]) =>
      synthTo(
        join(root, 'dist'),
        (app) => {
          for (const name of ['a', 'b']) {
            const cluster = new ClusterChart(app, name);
            const patch = JSON.stringify([{ op: 'replace', path: '/data/size', value: `for-${name}` }]);
            const postRenderers = [{ kustomize: { patches: [{ target: { kind: 'ConfigMap' }, patch }] } }];
            new Release(new Unit(cluster, 'shop'), 'shop', { namespace: 'default', chart, spec: { postRenderers } });
            new Unit(cluster, 'own').add({ ...note, metadata: { ...note.metadata, name: 'stays' } }, ...extra);
          }
        },
        RANCHER,
      );
    synth([old, note]);
    await withFleetCrds(root, async (server) => {
      const { fleet, saved } = fleetIn(root, server);
      const deploy = async (folder: string) => {
        const [bundle] = await fleet('apply', '-n', 'fleet-default', '-o', '-', 'flotilla', `dist/bundles/${folder}`);
        const [content, onA] = await fleet('target', '-b', saved([bundle]));
        await fleet('deploy', '-i', saved([content, onA]));
      };
      await deploy('shop');
      expect((await server.get({ ...note, metadata: { name: 'shop', namespace: 'default' } })).data).toEqual({
        size: 'for-a',
      });
      await deploy('own');
      await server.get(note);
      synth([]);
      await deploy('own');
      await expect(server.get(note)).rejects.toThrow('not found');
      expect((await server.get(old)).status.phase).toBe('Active');
    });
  },
);

function withoutFleetMarks(object: any) {
  const own = (map: object = {}) => {
    const entries = Object.entries(map).filter(([key]) => !key.startsWith('objectset.rio.cattle.io/'));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const { labels, annotations } = object.metadata;
  return { ...object, metadata: { ...object.metadata, labels: own(labels), annotations: own(annotations) } };
}
