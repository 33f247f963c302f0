import { join } from 'node:path';
import { ApiObject, App, Chart, JsonPatch, Testing } from 'cdk8s';
import { ConfigMap, Deployment, LabelSelector } from 'cdk8s-plus-28';
import fc from 'fast-check';
import {
  AuthModule,
  ClusterChart,
  Fleet,
  FleetApp,
  IngressModule,
  LoggingModule,
  MonitoringModule,
  Release,
  TracingModule,
  Unit,
} from '../../lib';
import { synthApp, synthCluster } from '../../lib/testing';
import { folderWith } from '../support/folders';
import { flotilla, refusal, synthTo } from '../support/output';

const modules = {
  ingress: {
    baseDomain: 'example.com',
    haproxy: { type: 'single' },
    certManager: { clusterIssuer: { name: 'acme', email: 'ops@example.com', type: 'http01' } },
  },
  auth: { provider: { type: 'basicAuth' } },
  monitoring: { type: 'prometheus' },
  logging: { type: 'loki' },
  tracing: { type: 'tempo' },
} as const;
const CLASSES = {
  ingress: IngressModule,
  auth: AuthModule,
  monitoring: MonitoringModule,
  logging: LoggingModule,
  tracing: TracingModule,
};
const CHART = { repository: 'https://charts.example.com', name: 'shop', version: '1.0.0' };
const configMap = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'default' } });

describe('modules as constructs', () => {
  test.each([false, true])('give the tree that props give, in any order (network policies: %s)', (closed) => {
    const common = { networkPoliciesEnabled: closed };
    const byProps = synthCluster({ common, modules });
    expect(byProps.all('Ingress').length).toBeGreaterThanOrEqual(4);
    const keys = Object.keys(modules);
    fc.assert(
      fc.property(fc.shuffledSubarray(keys, { minLength: keys.length }), (order) => {
        const byConstructs = synthCluster({ common }, (chart) => {
          for (const key of order) new CLASSES[key](chart, key, modules[key]);
        });
        expect(byConstructs.files).toEqual(byProps.files);
      }),
      { seed: 1, numRuns: 6 },
    );
  });

  test('show their releases, URLs and Secrets, and are found by id', () => {
    synthCluster({ modules }, (chart) => {
      const monitoring = chart.findAddon(MonitoringModule)!;
      expect(chart.node.tryFindChild('modules.monitoring')).toBe(monitoring);
      expect(monitoring.releases['kube-prometheus-stack']!.namespace).toBe('monitoring');
      expect(monitoring.urls.grafana).toBe('https://grafana.example.com');
      expect(monitoring.secrets.map(({ name }) => name)).toContain('basic-auth-users');
    });
  });

  test('keep a patch that was made before a later module changed their services', () => {
    const cluster = synthCluster({}, (chart) => {
      const tracing = new TracingModule(chart, 'tracing', modules.tracing);
      ApiObject.of(tracing.releases['tempo-distributed']!).addJsonPatch(JsonPatch.add('/spec/timeout', '1h'));
      new MonitoringModule(chart, 'monitoring', modules.monitoring);
    });
    expect(cluster.find('HelmRelease', 'tempo-distributed').spec.timeout).toBe('1h');
  });
});

describe('dependencies', () => {
  test('addDependency between units is an edge, in a chain that cdk8s could not walk', () => {
    const cluster = synthCluster({}, (chart) => {
      let previous: Unit | undefined;
      for (let at = 0; at < 40; at++) {
        const unit = new Unit(chart, `u${at}`).add(...[...'abcdef'].map((letter) => configMap(`${letter}${at}`)));
        if (previous) unit.node.addDependency(previous);
        previous = unit;
      }
    });
    expect(cluster.unit('u39').dependsOn).toEqual(['u38']);
  });

  test('dependsOn takes a release or a module, and leaves out its Ingresses', () => {
    const cluster = synthCluster({ modules }, (chart) => {
      const release = new Release(new Unit(chart, 'db'), 'db', { namespace: 'shop', chart: CHART });
      new Unit(chart, 'app', { dependsOn: [release, chart.findAddon(TracingModule)!] }).add(configMap('app'));
    });
    expect(cluster.unit('app').dependsOn).toEqual(['db', 'minio-tracing', 'tempo']);
  });
});

describe("cdk8s's conventions", () => {
  const resolver = {
    resolve: (context) => context.value === 'TOKEN' && context.replaceValue('resolved'),
  };

  test("an app's resolvers and a chart's namespace apply to our objects", () => {
    const chart = new Chart(new App({ resolvers: [resolver] }), 'shop', { namespace: 'web' });
    new Unit(chart, 'shop').add(
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { a: 'TOKEN' } },
      { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'b' } },
    );
    const [map, role] = Testing.synth(chart);
    expect([map.metadata.namespace, map.data, role.metadata.namespace]).toEqual(['web', { a: 'resolved' }, undefined]);
  });

  test("synthYaml gives a fleet's objects, resolved and with no literal secret", () => {
    const app = new FleetApp({ resolvers: [resolver] });
    const minio = { rootUser: { username: 'root', password: 'a-literal-password' } };
    new Fleet(app, 'fleet', {
      clusters: [{ name: 'a' }, { name: 'b' }],
      defaults: { modules: { tracing: { type: 'tempo', minio } } },
      extend: (chart) => new Unit(chart, 'own').add({ ...configMap('own'), data: { a: 'TOKEN' } }),
    });
    const text = app.synthYaml();
    expect(text.match(/^ {2}a: resolved$/gm)).toHaveLength(2);
    expect(text).toContain('name: tempo-distributed');
    expect(text).not.toMatch(/a-literal-password|^kind: Secret/m);
  });

  test.each(['synth', 'synthYaml'])('%s throws on a bad value', (method) => {
    const app = new FleetApp({ check: true });
    new ClusterChart(app, 'prod', { modules: { tracing: { type: 'jaeger' as never } } });
    expect(refusal(() => app[method]())).toContain('modules.tracing.type: must be "none" or "tempo"');
  });

  test('a misspelt prop of a unit is refused, with a suggestion', () => {
    const add = (chart) => new Unit(chart, 'u', { holdData: 'orders' } as never);
    expect(refusal(() => synthCluster({}, add))).toContain('did you mean "holdsData"?');
  });
});

describe('a cdk8s-plus Deployment', () => {
  const add = (scope) => new Deployment(scope, 'web', { containers: [{ image: 'nginx:1.27' }] });
  const identity = ({ metadata, spec }) => [metadata.name, spec.selector];

  test("has the same name and selector in a stock chart, a ClusterChart and a Fleet's extend", () => {
    const stock = new Chart(new App(), 'test');
    add(stock);
    const [inFleet] = synthApp((app) => new Fleet(app, 'fleet', { clusters: [{ name: 'test' }], extend: add }));
    const clusters = [synthCluster({}, add), inFleet!];
    for (const one of clusters) expect(identity(one.all('Deployment')[0])).toEqual(identity(Testing.synth(stock)[0]));
  });

  test('stops the gate when its generated selector changes', async () => {
    const [before, after] = ['old', 'new'].map((id) => {
      const out = join(folderWith(), 'dist');
      const props = { metadata: { name: 'web', namespace: 'default' }, containers: [{ image: 'nginx:1.27' }] };
      synthTo(out, (app) => new Deployment(new ClusterChart(app, 'test'), id, props));
      return out;
    });
    const result = await flotilla('diff', before!, after!, '--no-render');
    expect(result).toMatchObject({ status: 3, stdout: expect.stringContaining('spec.selector') });
  });

  test('keeps a stored name and selector with the step of the changelog', () => {
    const labels = { 'cdk8s.io/metadata.addr': 'stored' };
    const cluster = synthCluster({}, (chart) => {
      const containers = [{ image: 'nginx:1.27' }];
      const web = new Deployment(chart, 'web', { metadata: { name: 'old' }, select: false, containers });
      web.select(LabelSelector.of({ labels }));
      web.podMetadata.addLabel('cdk8s.io/metadata.addr', 'stored');
    });
    const { spec } = cluster.find('Deployment', 'old');
    expect([spec.selector.matchLabels, spec.template.metadata.labels]).toEqual([labels, labels]);
  });
});

describe("a bundle's constructs", () => {
  const constructs = (scope) => {
    const release = new Release(new Unit(scope, 'operator'), 'operator', {
      namespace: 'shop',
      chart: CHART,
      provides: ['example.com'],
    });
    new Unit(scope, 'database', { holdsData: 'the orders' }).add({
      apiVersion: 'example.com/v1',
      kind: 'Database',
      metadata: { name: 'orders' },
    });
    new Unit(scope, 'jobs', { dependsOn: [release] }).add(configMap('jobs'));
    new ConfigMap(scope, 'loose');
  };
  const bundles = {
    first: { constructs: (scope) => new ConfigMap(scope, 'first') },
    shop: { constructs, defaultNamespace: 'shop', dependsOn: [{ name: 'first' }] },
    last: { constructs: (scope) => new ConfigMap(scope, 'last'), dependsOn: [{ name: 'shop' }] },
  };

  test('keep their units, which take part in the dependencies of the bundle', () => {
    const cluster = synthCluster({ bundles });
    expect(cluster.inventory.units.find(({ name }) => name === 'database')).toMatchObject({
      holdsData: 'the orders',
      kept: true,
    });
    expect(cluster.unit('database').dependsOn).toEqual(expect.arrayContaining(['bundle-first', 'operator']));
    expect(cluster.unit('jobs').dependsOn).toContain('operator');
    expect(cluster.unit('bundle-last').dependsOn).toEqual(expect.arrayContaining(['bundle-shop', 'database', 'jobs']));
    expect(cluster.find('Database', 'orders').metadata.namespace).toBe('shop');
    expect(cluster.find('HelmRelease', 'operator').spec.postRenderers).toHaveLength(1);
  });

  test('keep them under Rancher Fleet too', () => {
    const [cluster] = synthApp((app) => new ClusterChart(app, 'test', { bundles }), {
      delivery: 'rancher-fleet',
      gitUrl: 'https://git.example.com/platform.git',
    });
    expect([...cluster!.files.keys()]).toContain('bundles/database/fleet.yaml');
  });
});
