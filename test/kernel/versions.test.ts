import { join } from 'node:path';
import { ClusterChart, Fleet, Release, Unit } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthApp, synthCluster } from '../../lib/testing';
import { ingress } from '../support/edge';
import { folderWith } from '../support/folders';
import { refusal, synthTo } from '../support/output';

const repository = 'https://charts.example.com';
const release = (version?: string) => (scope) =>
  new Release(new Unit(scope, 'shop'), 'shop', { namespace: 'shop', chart: { repository, name: 'shop', version } });
const versions = (cluster) => Object.fromEntries(cluster.inventory.releases.map((one) => [one.chart, one.version]));
const told = (cluster) => formatDiagnostics(cluster.diagnostics.filter(({ severity }) => severity === 'warning'));
const fleet = (defaults, dev = {}, props = {}) =>
  synthApp(
    (app) => new Fleet(app, 'f', { defaults, clusters: [{ name: 'dev', props: dev }, { name: 'prod' }] }),
    props,
  );

describe('charts', () => {
  test('is layered, and wins over the version in a component', () => {
    const modules = { ingress: ingress({ haproxy: { type: 'single', chart: { version: '1.52.0' } } }) };
    const [dev, prod] = fleet(
      { modules, charts: { 'cert-manager': 'v1.21.2' } },
      { charts: { 'kubernetes-ingress': '1.53.0' } },
    ).map(versions);
    expect(dev).toMatchObject({ 'cert-manager': 'v1.21.2', 'kubernetes-ingress': '1.53.0' });
    expect(prod).toMatchObject({ 'cert-manager': 'v1.21.2', 'kubernetes-ingress': '1.52.0' });
  });

  test("sets a user's chart, with no word of our values", () => {
    const cluster = synthCluster({ charts: { shop: '2.0.0' } }, release('1.0.0'));
    expect([versions(cluster), told(cluster)]).toEqual([{ shop: '2.0.0' }, '']);
  });

  test('sets a HelmRelease that is written as a manifest', () => {
    const metadata = { name: 'shop', namespace: 'default' };
    const spec = { chart: 'shop', sourceRef: { kind: 'HelmRepository', name: 'shop' } };
    const add = (scope) =>
      new Unit(scope, 'shop').add(
        { apiVersion: 'source.toolkit.fluxcd.io/v1', kind: 'HelmRepository', metadata, spec: { url: repository } },
        { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata, spec: { chart: { spec } } },
      );
    expect(versions(synthCluster({ charts: { shop: '2.0.0' } }, add))).toEqual({ shop: '2.0.0' });
    expect(told(synthCluster({}, add))).toContain('chart shop has no version');
  });

  test('warns of another major version of a chart that we configure', () => {
    const cluster = synthCluster({ modules: { ingress: ingress() }, charts: { 'cert-manager': 'v2.0.0' } });
    expect(told(cluster)).toContain('checked against version v1.21.1, not v2.0.0');
  });

  const storage = { location: { provider: 'aws', bucket: 'b', region: 'eu-west-1', config: { tagging: 'a=b' } } };
  test.each([
    ['velero', '12.1.0', (chart) => ({ backup: { storage: { ...storage, secretName: 'keys' }, chart } })],
    ['kyverno', '3.9.0', (chart) => ({ policy: { kyverno: { podSecurity: {}, chart } } })],
    ['grafana', '8.2.34', (chart) => ({ grafana: { chart } })],
  ])('gives the tree that chart.version gives, where the values follow the version of %s', (name, version, plugins) => {
    const [byProp, byBlock] = [
      synthCluster({ plugins: plugins(undefined), charts: { [name]: version } }),
      synthCluster({ plugins: plugins({ version }) }),
    ];
    expect(byProp.files).toEqual(byBlock.files);
  });

  test('warns of a name that no cluster installs, and not of one that only some do', () => {
    const dev = { modules: { ingress: ingress() } };
    expect(fleet({ charts: { 'cert-manager': 'v1.21.1' } }, dev).map(told)).toEqual(['', '']);
    const misspelt = { charts: { 'cert-manger': 'v1.21.1' } };
    expect(fleet(misspelt, dev).map(told).join()).toMatch(
      /defaults.*cert-manger.*no cluster installs.*"cert-manager"/s,
    );
    expect(fleet(misspelt, dev, { clusters: ['prod'] }).map(told)).toEqual(['']);
  });

  test.each(['latest', '', 1.2])('refuses %p', (version: any) => {
    expect(refusal(() => synthCluster({ charts: { shop: version } }))).toMatch(/charts\.shop: must be/);
  });
});

describe('a version that is left open', () => {
  test.each([undefined, '*', '1.x', '1.2', '^1.2.3', '>=1.0.0 <2.0.0'])(
    'warns of %p, which --strict refuses',
    (version) => {
      expect(told(synthCluster({}, release(version)))).toMatch(/installs with no commit\n {2}fix: run flotilla lock/);
      const build = (app) => release(version)(new ClusterChart(app, 'prod'));
      expect(synthTo(join(folderWith(), 'dist'), build, { strict: true }).status).toBe(1);
    },
  );

  test.each(['1.2.3', 'v1.2.3', '=1.2.3', '1.2.3-rc.1+abc'])('%s is not', (version) => {
    expect(told(synthCluster({}, release(version)))).toBe('');
  });

  test('is found after a patch too', () => {
    const patch = [{ op: 'replace', path: '/spec/chart/spec/version', value: '1.x' }];
    const props: any = {
      modules: { ingress: ingress() },
      customPatches: { patches: [{ target: { kind: 'HelmRelease', name: 'cert-manager' }, patch }] },
    };
    expect(told(synthCluster(props))).toContain('chart cert-manager has the range 1.x');
  });
});
