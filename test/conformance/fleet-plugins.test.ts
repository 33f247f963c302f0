import { parse } from 'yaml';
import { deepMerge } from '../../lib/base/json';
import { synthCluster } from '../../lib/testing';
import {
  ALL_PLUGINS,
  AZURE,
  backup,
  CEPH,
  fleetWith,
  GCP,
  KURATOR,
  KURATOR_PLUGINS,
  METRIC,
  SUBMARINER,
} from '../support/plugins';
import { chartsOf, conforms, expectVerified, needs, render, verifyFindings } from './support';

const exporters = { nodeExporter: { enabled: true }, kubeStateMetrics: { enabled: true } };
const quick = { install: false };
const agent = { perNode: ['node-agent'] };
const submariner = { ...SUBMARINER, clusterName: 'a' };

conforms(
  'metric and grafana',
  { plugins: { metric: { ...METRIC, prometheus: exporters }, grafana: {} } },
  { perNode: ['node-exporter'] },
);
const watchedHub = synthCluster({
  modules: { monitoring: { type: 'prometheus' } },
  plugins: { metric: { ...METRIC, role: 'hub' }, grafana: {} },
});
needs({ charts: chartsOf(watchedHub) }).test('a hub verifies beside the monitoring module', () =>
  expectVerified(watchedHub),
);
conforms("a member's metrics, with no exporter", { plugins: { metric: { ...METRIC, role: 'member' } } }, quick);
conforms(
  "Kurator's metric and grafana",
  { plugins: { metric: { ...METRIC, ...KURATOR, prometheus: exporters }, grafana: KURATOR } },
  { perNode: ['prometheus-node-exporter'] },
);
conforms("Kurator's policy", {
  plugins: { policy: { ...KURATOR, kyverno: { podSecurity: { standard: 'restricted' } } } },
});
conforms('policy', { plugins: { policy: { kyverno: { podSecurity: {} } } } }, quick);
conforms(
  "policy beside the module's",
  {
    modules: {
      policy: { type: 'kyverno', kyverno: { validationFailureAction: 'Audit', installDefaultPolicies: true } },
    },
    plugins: { policy: { kyverno: { podSecurity: { standard: 'restricted' } } } },
  },
  quick,
);
conforms('backup to S3', { plugins: { backup: backup() } }, agent);
conforms('backup to gcp', { plugins: { backup: backup(GCP) } }, { ...agent, ...quick });
conforms('backup to azure', { plugins: { backup: backup(AZURE) } }, { ...agent, ...quick });
conforms("Kurator's backup", { plugins: { backup: backup({ provider: 'huaweicloud' }, KURATOR) } }, agent);
conforms('distributed storage', { plugins: { distributedStorage: CEPH } });
conforms("Kurator's distributed storage", { plugins: { distributedStorage: { ...CEPH, ...KURATOR } } });
conforms(
  'flagger on istio',
  { plugins: { flagger: { trafficRoutingProvider: 'istio', publicTestloader: true } } },
  quick,
);
conforms('flagger on kuma', { plugins: { flagger: { trafficRoutingProvider: 'kuma' } } });
conforms('flagger on nginx', { plugins: { flagger: { trafficRoutingProvider: 'nginx' } } });
conforms('submariner', { plugins: { submariner } });
conforms(
  'submariner with Globalnet',
  { plugins: { submariner: { ...submariner, globalcidrs: { a: '242.1.0.0/16', b: '242.2.0.0/16' } } } },
  quick,
);

const all = fleetWith(ALL_PLUGINS);
const old = fleetWith(KURATOR_PLUGINS);
const withCharts = needs({ charts: [all.a, all.hub, old.a, old.hub].flatMap(chartsOf) });

withCharts.test('a hub that drives its members verifies', () =>
  expectVerified(fleetWith(ALL_PLUGINS, { driveFromHub: true }).hub),
);

withCharts.test("Kurator's release names verify, and Grafana still finds Thanos", async () => {
  const { hub } = fleetWith(ALL_PLUGINS, { driveFromHub: true, kuratorReleaseNames: true });
  await expectVerified(hub);
  const rendered = await render(hub);
  const { datasources } = parse(atob(rendered.find('Secret', 'grafana-datasources').data['datasources.yaml']));
  expect(rendered.find('Service', new URL(datasources[0].url).hostname.split('.')[0]).spec.ports[0].port).toBe(9090);
});

withCharts.test("the maintained charts verify under Kurator's release names too", async () => {
  const current = { kuratorVersions: false };
  const plugins = { metric: { ...ALL_PLUGINS.metric!, ...current }, grafana: current };
  const { hub } = fleetWith(plugins, { driveFromHub: true, kuratorReleaseNames: true });
  await expectVerified(hub);
  const rendered = await render(hub);
  const { datasources } = parse(rendered.find('ConfigMap', 'grafana').data['thanos.yaml']);
  const { hostname, port } = new URL(datasources[0].url);
  expect(rendered.find('Service', hostname.split('.')[0]).spec.ports).toContainEqual(
    expect.objectContaining({ name: 'http', port: Number(port) }),
  );
});

withCharts.test("each of Ceph's volume classes has its driver", async () => {
  const member = await render(all.a);
  const provisioners = member.all('StorageClass').map(({ provisioner }) => provisioner);
  expect(provisioners.filter((name) => name.includes('.csi.')).sort()).toEqual(
    member
      .all('Driver')
      .map(({ metadata }) => metadata.name)
      .sort(),
  );
  const { imageSet } = member.all('OperatorConfig')[0].spec.driverSpecDefaults;
  expect(member.find('ConfigMap', imageSet.name).data.plugin).toContain('cephcsi');
});

for (const [name, trees] of Object.entries({ maintained: all, "Kurator's": old }))
  withCharts.test(
    `${name} charts leave no withdrawn image, and each member's sidecar is an endpoint of Thanos`,
    async () => {
      const [member, hub] = await Promise.all([render(trees.a), render(trees.hub)]);
      const running = [...member.objects, ...hub.objects].filter(({ kind }) => kind !== 'CustomResourceDefinition');
      expect(JSON.stringify(running)).not.toMatch(/["/]bitnami\/[\w-]+:|kubectl:1\.34/);
      expect(hub.find('Deployment', 'thanos-query').spec.template.spec.containers[0].args).toEqual(
        expect.arrayContaining(['--endpoint=a.example.com:10901', '--endpoint=192.0.2.7:443']),
      );
      expect(member.find('Prometheus', 'prometheus-prometheus').spec.externalLabels).toEqual({ cluster: 'a' });
      expect(member.find('Deployment', 'velero').spec.template.spec.containers[0].args).toContain(
        '--default-volumes-to-fs-backup',
      );
      expect(member.find('BackupStorageLocation', 'default').spec.objectStorage).toEqual({
        bucket: 'backups',
        prefix: 'a',
      });
      expect(hub.find('PersistentVolumeClaim', 'grafana').metadata.annotations).toEqual({
        'helm.sh/resource-policy': 'keep',
      });
    },
  );

withCharts.test('a switch that is off stays off', async () => {
  const thanos = { ...METRIC.thanos, extraArgs: { storeGateway: { enabled: false } } };
  const rendered = await render(
    synthCluster({ plugins: { metric: { thanos, prometheus: { nodeExporter: { enabled: true } } } } }),
  );
  const workloads = ['Deployment', 'StatefulSet', 'DaemonSet'].flatMap((kind) => rendered.all(kind));
  expect(workloads.map(({ metadata }) => metadata.name).sort()).toEqual([
    'fleet-prometheus-operator',
    'node-exporter',
    'thanos-query',
  ]);
});

withCharts.test('Rook takes the named disks alone, and no uninstall deletes its pools', async () => {
  const nodes = [{ name: 'n1', devices: [{ name: 'sdb' }] }];
  const monitor = {
    count: 5,
    labels: { role: 'mon' },
    placement: { tolerations: [{ key: 'ceph', operator: 'Exists' as const }] },
  };
  const rendered = await render(
    synthCluster({ plugins: { distributedStorage: { storage: { monitor, storage: { nodes } } } } }),
  );
  expect(rendered.find('CephCluster', 'rook-ceph').spec).toMatchObject({
    mon: { count: 5 },
    labels: { mon: monitor.labels },
    placement: { mon: monitor.placement },
    storage: { nodes, useAllNodes: false, useAllDevices: false },
  });
  const ceph = rendered.objects.filter(({ kind }) => kind.startsWith('Ceph'));
  expect(ceph.map(({ metadata }) => metadata.annotations['helm.sh/resource-policy'])).toEqual(Array(5).fill('keep'));
});

withCharts.describe('Rook', () => {
  test.each([
    [{}, false, []],
    [{ useAllDevices: true }, true, ['ceph-block']],
  ])(
    'with the disks %j, whether Rook takes all is %s, and the default classes are %j',
    async (storage, all, classes) => {
      const rendered = await render(synthCluster({ plugins: { distributedStorage: { storage: { storage } } } }));
      expect(rendered.find('CephCluster', 'rook-ceph').spec.storage.useAllDevices).toBe(all);
      const defaults = rendered.objects.filter(
        ({ metadata }) => metadata.annotations?.['storageclass.kubernetes.io/is-default-class'] === 'true',
      );
      expect(defaults.map(({ metadata }) => metadata.name)).toEqual(classes);
    },
  );
});

withCharts.test("verify names the reference's three examples that the charts ignore", async () => {
  const findings = await verifyFindings(
    synthCluster({
      plugins: {
        policy: { kyverno: { extraArgs: { image: { pullPolicy: 'Always' } } } },
        flagger: {
          trafficRoutingProvider: 'nginx',
          extraArgs: { flagger: { replicaCount: 2 } },
          config: { extraArgs: { values: { controller: { podAnnotations: { 'prometheus.io/port': 10378 } } } } },
        },
      },
    }),
  );
  expect(findings.map((finding) => finding.match(/: values\.(\w+)/)?.[1]).sort()).toEqual([
    'flagger',
    'image',
    'values',
  ]);
});

describe('a Secret on the hub arrives whole on the member', () => {
  const OBJSTORE = { type: 'GCS', prefix: 'p', config: { bucket: 'b', service_account: '{"a": 1, "b": "x\\ny"}\n' } };
  const KEY_FILE = { type: 'service_account', client_id: '-----BEGIN-----\na,b\n', client_email: 'x@example.com' };

  /** The member's Secret, with what Flux would have read from the hub's put into the values by hand. */
  async function arrived(plugin: 'metric' | 'backup', config: any, values: object, name: string) {
    const extra = plugin === 'metric' ? { prometheus: { extraArgs: values } } : { extraArgs: values };
    const { hub } = fleetWith(
      { [plugin]: deepMerge(config, extra as never) },
      { clusters: [{ name: 'a' }], driveFromHub: true },
    );
    return (await render(hub)).find('Secret', name);
  }

  withCharts.test('objstore.yml', async () => {
    for (const metric of [METRIC, { ...METRIC, ...KURATOR }]) {
      const secret = await arrived('metric', metric, OBJSTORE, 'thanos-objstore');
      expect(parse(atob(secret.data['objstore.yml']))).toEqual(OBJSTORE);
    }
  });

  withCharts.test("GCP's key file", async () => {
    const secret = await arrived('backup', backup(GCP), KEY_FILE, 'velero-cloud-credentials');
    expect(JSON.parse(atob(secret.data.cloud))).toEqual(KEY_FILE);
  });

  withCharts.test("Azure's file and the two S3 keys, which verify renders with a placeholder", async () => {
    expect(atob((await arrived('backup', backup(AZURE), {}, 'velero-cloud-credentials')).data.cloud)).toBe(
      'flotilla-placeholder',
    );
    expect((await arrived('backup', backup(), {}, 'velero-cloud-credentials')).stringData.cloud).toBe(
      '[default]\naws_access_key_id=flotilla-placeholder\naws_secret_access_key=flotilla-placeholder\n',
    );
  });
});
