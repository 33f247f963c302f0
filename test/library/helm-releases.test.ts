import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fleet, FleetApp } from '../../lib';
import { synthApp, synthCluster } from '../../lib/testing';
import { folderWith } from '../support/folders';
import { refusal } from '../support/output';

const repositories = [{ name: 'acme', url: 'https://charts.example.com' }];
const shop = { name: 'shop', namespace: 'web', chart: 'acme/shop', version: '1.0.0', values: [{ a: 1, b: 1 }] };
const cache = { name: 'cache', namespace: 'web', chart: 'acme/cache', version: '2.0.0' };

describe('in layers', () => {
  const fleet = (app, helm) =>
    new Fleet(app, 'fleet', {
      defaults: { plugins: { helm: { repositories, releases: [shop, cache] } } },
      clusters: [{ name: 'test', props: { plugins: { helm } } }],
    });
  const layered = (helm) => synthApp((app) => fleet(app, helm), { strict: true })[0]!;
  const names = (helm) => layered(helm).inventory.releases.map(({ namespace, name }) => `${namespace}/${name}`);

  test('a later list adds its releases and repositories', () => {
    const more = [{ name: 'other', url: 'https://other.example.com' }];
    const releases = [{ ...shop, namespace: 'staging', chart: 'other/shop' }];
    expect(names({ repositories: more, releases })).toEqual(['web/shop', 'web/cache', 'staging/shop']);
  });

  test('a release of the same name is changed, and its values merge', () => {
    const { spec } = layered({ releases: [{ name: 'shop', version: '1.1.0', values: [{ b: 2 }] }] }).find(
      'HelmRelease',
      'shop',
    );
    expect([spec.chart.spec.version, spec.values]).toEqual(['1.1.0', { a: 1, b: 2 }]);
  });

  test('enabled: false takes one out, and null all', () => {
    expect(names({ releases: [{ name: 'shop', enabled: false }] })).toEqual(['web/cache']);
    expect(names({ releases: null })).toEqual([]);
  });

  test('an error names the layer, and the index that the release has there', () => {
    expect(refusal(() => layered({ releases: [{ name: 'cache', version: 'new' }] }))).toContain(
      'own props: plugins.helm.releases[0].version: must be a version',
    );
    expect(refusal(() => layered({ releases: [{ name: 'shopp', enabled: false }] }))).toContain(
      'own props: plugins.helm.releases[0].namespace: is required',
    );
  });

  test('explain names the layer of each field', () => {
    const origins = fleet(new FleetApp(), { releases: [{ name: 'cache', version: '2.1.0' }] }).explain(
      'test',
      'plugins.helm.releases',
    );
    expect(origins.filter(({ field }) => field.endsWith('.version'))).toEqual([
      { field: 'plugins.helm.releases[0].version', value: '1.0.0', layer: 'defaults', overrides: [] },
      { field: 'plugins.helm.releases[1].version', value: '2.1.0', layer: 'own props', overrides: ['defaults'] },
    ]);
  });
});

test('a release that provides External Secrets goes before the Secrets that it syncs', () => {
  const rootUser = { externalSecret: { store: 'vault', key: 'minio' } };
  const operator = { ...cache, name: 'external-secrets', provides: ['external-secrets.io'] };
  const cluster = synthCluster({
    modules: { tracing: { type: 'tempo', minio: { rootUser } } },
    plugins: { helm: { repositories, releases: [operator] } },
  });
  expect(cluster.unit('secret-syncs').dependsOn).toContain('helm-web-external-secrets');
});

test('each app reads a local chart as it is then', () => {
  const chart = folderWith({ 'Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0\n', 'values.yaml': 'a: old\n' });
  const values = () => {
    const { files } = synthCluster({ plugins: { helm: { releases: [{ name: 'a', namespace: 'a', chart }] } } });
    return Buffer.from([...files].find(([path]) => path.endsWith('/values.yaml'))![1]).toString();
  };
  expect(values()).toMatch(/^a: old\n/);
  writeFileSync(join(chart, 'values.yaml'), 'a: new\n');
  expect(values()).toMatch(/^a: new\n/);
});
