import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ClusterChart, Fleet, type FleetProps, Release, Unit } from '../../lib';
import { synthApp } from '../../lib/testing';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, refusal, synthTo } from '../support/output';
import { ALL_PLUGINS, backup, CEPH, fleetWith } from '../support/plugins';

const driven = (plugins = ALL_PLUGINS, more: Partial<FleetProps> = {}) =>
  fleetWith(plugins, { driveFromHub: true, ...more });
const kustomization = (hub: any, unit: string) => parse(hub.files.get(`hub/flux/${unit}.yaml`));
const chart = { repository: 'https://charts.example.com', name: 'app' };

test("a member's release is on the hub, and installs where it would have by itself", () => {
  const clusters = [{ name: 'a', kubeconfig: { name: 'access', key: 'a.config' } }, { name: 'b' }];
  const { hub, ...others } = driven(ALL_PLUGINS, { clusters });
  expect(others).toEqual({});
  expect(hub.find('HelmRelease', 'velero-a', 'fleet-hub').spec).toMatchObject({
    kubeConfig: { secretRef: { name: 'access', key: 'a.config' } },
    releaseName: 'velero',
    targetNamespace: 'velero',
    storageNamespace: 'velero',
    chart: { spec: { sourceRef: { name: 'velero-a' } } },
    values: fleetWith(ALL_PLUGINS).a.values('velero'),
  });
  expect(hub.find('HelmRepository', 'velero-a', 'fleet-hub')).toBeDefined();
  expect(hub.find('HelmRelease', 'thanos').spec).not.toHaveProperty('kubeConfig');
});

test("a member's manifests are applied to it, before its releases and after no other member's", () => {
  const { hub } = driven();
  expect(kustomization(hub, 'b.namespaces.manifests')).toMatchObject({
    metadata: { namespace: 'fleet-hub' },
    spec: {
      kubeConfig: { secretRef: { name: 'b-kubeconfig', key: 'value' } },
      sourceRef: { namespace: 'flux-system' },
      deletionPolicy: 'Orphan',
    },
  });
  expect(kustomization(hub, 'b.kyverno-pod-security').spec).not.toHaveProperty('kubeConfig');
  expect(hub.unit('b.kyverno-pod-security').dependsOn).toEqual(['b.kyverno', 'b.namespaces.manifests']);
});

test("every member's Submariner waits for the broker", () => {
  const { hub } = driven({ submariner: { ...ALL_PLUGINS.submariner!, brokerCluster: 'b' } });
  expect(hub.unit('a.submariner-operator').dependsOn).toContain('b.submariner-broker');
  const order = hub.inventory.units.map(({ name }) => name);
  expect(order.indexOf('b.submariner-broker')).toBeLessThan(order.indexOf('a.submariner-operator'));
});

test("the plugins' Secrets are needed once, on the hub, but for the sidecars' certificate", () => {
  const { hub } = driven();
  expect(
    hub.inventory.secrets.map(({ member, namespace, name }) => [member, namespace, name].join(' ').trim()),
  ).toEqual(
    [
      'a-kubeconfig',
      'b-kubeconfig',
      'backup-keys',
      'grafana-admin',
      'submariner-broker',
      'submariner-psk',
      'thanos-mutual-tls',
      'thanos-objstore',
    ]
      .map((name) => `fleet-hub ${name}`)
      .concat('a monitoring thanos-mutual-tls', 'b monitoring thanos-mutual-tls'),
  );
  expect(String(hub.files.get('hub/bootstrap/namespaces.yaml')).match(/(?<=name: ).*/g)).toEqual([
    'flux-system',
    'fleet-hub',
  ]);
});

test.each([
  [{ accessKey: 'id', secretKey: 'key' }, 1, 0],
  [{ externalSecret: { store: 'vault', key: 'backup' } }, 0, 1],
])('the carried Secret %j is made once, on the hub', (credentials, literals, syncs) => {
  const { hub } = driven({ backup: { storage: { ...backup().storage, credentials } } });
  const onHub = { metadata: expect.objectContaining({ name: 'backup-keys', namespace: 'fleet-hub' }) };
  expect(hub.model.literalSecrets).toMatchObject(Array(literals).fill(onHub));
  expect(hub.all('ExternalSecret')).toMatchObject(Array(syncs).fill(onHub));
});

test('members cannot give one carried Secret different content', () => {
  const defaults = ({ name }: { name: string }) =>
    name === 'hub' ? {} : { plugins: { backup: { storage: { credentials: { accessKey: name, secretKey: 'key' } } } } };
  expect(refusal(() => driven({ backup: backup() }, { defaults }))).toContain(
    'Secret fleet-hub/backup-keys is carried from the hub',
  );
});

test("a module's Secret is still needed on the member", () => {
  const clusters = [{ name: 'a', props: { modules: { dr: { type: 'on-premises' as const, velero: {} } } } }];
  const { hub } = driven({}, { clusters });
  expect(hub.inventory.secrets).toContainEqual(
    expect.objectContaining({ member: 'a', namespace: 'kube-system', name: 'minio-root' }),
  );
  expect(hub.unit('a.velero-schedules.manifests').dependsOn).toContain('a.velero');
});

test("a user's releases keep their local chart, their values and their names apart", () => {
  const files = new Map([['Chart.yaml', 'name: own']]);
  const extend = (scope: ClusterChart, { name }: { name: string }) => {
    if (name !== 'a') return;
    const unit = new Unit(scope, 'apps').add({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'settings', namespace: 'one' },
    });
    new Release(unit, 'app', {
      namespace: 'one',
      chart,
      spec: { valuesFrom: [{ kind: 'ConfigMap', name: 'settings' }] },
    });
    new Release(unit, 'app', { namespace: 'two', chart: { name: 'own', files } });
  };
  const { hub } = driven({}, { extend });
  expect(hub.find('HelmRelease', 'one-app-a').spec).toMatchObject({ valuesFrom: [{ name: 'settings-a' }] });
  expect(hub.find('ConfigMap', 'settings-a', 'fleet-hub')).toBeDefined();
  expect(hub.find('HelmRelease', 'two-app-a').spec).toMatchObject({
    chart: { spec: { chart: './dist/hub/charts/a.own' } },
  });
  expect(hub.files.get('hub/charts/a.own/Chart.yaml')).toBe('name: own');
});

test('a long member name still gives names that Flux can use as labels', () => {
  const { hub } = driven({ distributedStorage: CEPH }, { clusters: [{ name: 'm'.repeat(63) }] });
  const names = hub.inventory.units.map(({ name }) => name);
  expect(new Set(names).size).toBe(5);
  for (const name of names) expect(name).toMatch(/^[a-z0-9][-.a-z0-9]{0,61}[a-z0-9]$/);
});

test('a hub and a member that disagree are an error', () => {
  const drives = { a: { namespace: 'default', kubeconfig: { name: 'a' } } };
  const pair = (hub: object, a: object) => () =>
    synthApp((app) => [new ClusterChart(app, 'hub', hub), new ClusterChart(app, 'a', a)]);
  expect(refusal(pair({ drives }, {}))).toContain('drivenBy is not "hub"');
  expect(refusal(pair({}, { drivenBy: 'hub' }))).toContain('does not list this cluster');
});

describe('on disk', () => {
  const fleet =
    (more: Partial<FleetProps> = {}) =>
    (app: any) =>
      new Fleet(app, 'fleet', {
        clusters: [{ name: 'a' }, { name: 'b' }],
        plugins: { distributedStorage: CEPH },
        ...more,
      });
  const written = (more: Partial<FleetProps>, props = {}) => {
    const out = join(folderWith(), 'dist');
    expect(synthTo(out, fleet(more), props).status).toBe(0);
    return out;
  };

  test("naming one member writes the hub's whole tree, so that the others are not dropped from it", () => {
    const whole = filesIn(written({ driveFromHub: true }));
    expect(filesIn(written({ driveFromHub: true }, { clusters: ['b'] }))).toEqual(whole);
    expect(filesIn(written({}, { driveFromHub: true, clusters: ['hub'] }))).toEqual(whole);
  });

  test("a member's own folder goes once it is driven", () => {
    const out = written({});
    synthTo(out, fleet({ driveFromHub: true }), { clusters: ['a'] });
    expect(['a', 'b', 'hub'].filter((name) => existsSync(join(out, name)))).toEqual(['hub']);
  });

  test('diff stops when a member with data leaves', async () => {
    const result = await flotilla(
      'diff',
      written({ driveFromHub: true }),
      written({ driveFromHub: true, clusters: [{ name: 'a' }] }),
    );
    expect(result).toMatchObject({ status: 3, stdout: expect.stringContaining('--allow-destroy hub/b.rook-ceph') });
  });
});

test("a release of the user's that has no releaseName keeps the one that Flux would give it", () => {
  const namespace = 'a-namespace-with-a-name-that-is-rather-long';
  const release = {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name: 'and-a-long-release', namespace: 'default' },
    spec: { interval: '1m', targetNamespace: namespace, chartRef: { kind: 'OCIRepository', name: 'app' } },
  };
  const customResources = [join(folderWith({ 'release.yaml': JSON.stringify(release) }), 'release.yaml')];
  const { hub } = driven({}, { clusters: [{ name: 'a', props: { customResources } }] });
  const { releaseName } = hub.find('HelmRelease', 'and-a-long-release-a').spec as any;
  expect(releaseName).toMatch(new RegExp(`^${namespace.slice(0, 40)}-[0-9a-f]{12}$`));
  expect(hub.inventory.releases).toMatchObject([{ releaseName }]);
});
