import { Testing } from 'cdk8s';
import {
  BackupPlugin,
  DistributedStoragePlugin,
  FlaggerPlugin,
  Fleet,
  FleetApp,
  type FleetPlugins,
  GrafanaPlugin,
  MetricPlugin,
  PolicyPlugin,
  SubmarinerPlugin,
} from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';
import { ALL_PLUGINS, AZURE, backup, CEPH, fleetWith, GCP, KURATOR, METRIC, SUBMARINER } from '../support/plugins';

const member = (plugins: FleetPlugins) => fleetWith(plugins).a;
const refused = (plugins: FleetPlugins, more = {}) => refusal(() => fleetWith(plugins, more));
const warnings = (cluster: { warnings: any[] }) => formatDiagnostics(cluster.warnings);
const treeText = (cluster: { files: ReadonlyMap<string, unknown> }) => [...cluster.files.values()].join('\n');
const releases = (cluster: any) => cluster.inventory.releases.map(({ name }: any) => name).sort();

describe('a fleet', () => {
  test('gives members and the hub their parts', () => {
    const { a, b, hub } = fleetWith(ALL_PLUGINS);
    const common = ['flagger', 'kyverno', 'kyverno-policies', 'nginx', 'prometheus', 'rook', 'rook-ceph', 'rook-csi'];
    expect(releases(a)).toEqual([...common, 'sm-broker', 'sm-operator', 'testloader', 'velero']);
    expect(releases(b)).toEqual([...common, 'sm-operator', 'testloader', 'velero']);
    expect(releases(hub)).toEqual(['grafana', 'thanos']);
    expect([a, b, hub].flatMap((cluster) => cluster.warnings)).toEqual([]);
  });

  test('has no hub while that has nothing to do', () => {
    expect(Object.keys(fleetWith({ backup: backup() }))).toEqual(['a', 'b']);
  });

  test('may have a member as its hub, which reads its own sidecar without a load balancer', () => {
    const metric = { ...METRIC, sidecarAddresses: { b: 'b.example.com' } };
    const stores = ['prometheus-prometheus-thanos.monitoring.svc:10901', 'b.example.com:10901'];
    const current = fleetWith({ metric }, { hub: 'a' }).a;
    expect(current.values('thanos').additionalEndpoints).toEqual(stores);
    expect(current.values('prometheus')).toHaveProperty('prometheus.thanosServiceExternal.type', 'ClusterIP');
    const { a, ...others } = fleetWith({ metric: { ...metric, ...KURATOR } }, { hub: 'a' });
    expect(Object.keys(others)).toEqual(['b']);
    expect(a.values('thanos').query).toEqual({
      grpc: expect.anything(),
      stores,
      replicaCount: 1,
      resources: { requests: { cpu: '100m', memory: '256Mi' } },
    });
    expect(a.values('prometheus')).toMatchObject({ prometheus: { thanos: { service: { type: 'ClusterIP' } } } });
  });

  test('knows its endpoints, and so does the inventory', () => {
    const { pluginEndpoints } = new Fleet(new FleetApp(), 'fleet', {
      clusters: [],
      plugins: { metric: METRIC, grafana: {} },
    });
    expect(pluginEndpoints).toEqual({
      metric: ['http://thanos-query.fleet-hub.svc:9090'],
      grafana: ['http://grafana.fleet-hub.svc:3000'],
    });
    const { endpoints } = fleetWith(ALL_PLUGINS).hub.inventory;
    expect(endpoints.map(({ url }) => url).sort()).toEqual(Object.values(pluginEndpoints).flat().sort());
  });

  test('lets a layer change a plugin or take it from one cluster', () => {
    const clusters = [
      { name: 'a', props: { plugins: { backup: { storage: { location: { bucket: 'other' } } } } } },
      { name: 'b', props: { plugins: { backup: null } } },
    ];
    const { a, b } = fleetWith({ backup: backup() }, { clusters });
    expect(a.values('velero')).toMatchObject({ configuration: { backupStorageLocation: [{ bucket: 'other' }] } });
    expect(b.objects).toEqual([]);
  });

  test.each([
    [{ backup: backup() }, { dr: { type: 'on-premises', velero: {} } }, /plugins\.backup.*velero.*modules\.dr/],
    [
      { metric: METRIC },
      { monitoring: { type: 'prometheus' } },
      /plugins\.metric[\s\S]*modules\.monitoring|modules\.monitoring[\s\S]*plugins\.metric/,
    ],
    [
      { policy: { kyverno: { extraArgs: {} } } },
      { policy: { type: 'kyverno', kyverno: { validationFailureAction: 'Audit', installDefaultPolicies: false } } },
      /plugins\.policy.*kyverno.*modules\.policy/,
    ],
    [
      { flagger: { trafficRoutingProvider: 'nginx', config: {} } },
      { ingress: { baseDomain: 'example.com', nginx: { type: 'single', tls: { provider: 'none' } } } },
      /plugins\.flagger\.config.*modules\.ingress/,
    ],
  ])('refuses two owners of one program: %j', (plugins, modules, says) => {
    expect(refused(plugins as never, { defaults: { modules } })).toMatch(says);
  });

  test("can keep Kurator's release names, shortened as Flux shortens them", () => {
    const long = 'a-member-with-a-rather-long-name';
    const submariner = { clusterCidrs: { [long]: '10.1.0.0/16' }, serviceCidrs: { [long]: '10.2.0.0/16' } };
    const trees = fleetWith(
      { metric: METRIC, backup: backup(), submariner },
      { clusters: [{ name: long }], kuratorReleaseNames: true },
    );
    const names = Object.fromEntries(
      trees[long].inventory.releases.map(({ name, releaseName }) => [name, releaseName]),
    );
    expect(names).toMatchObject({
      velero: `velero-velero-${long}`,
      'sm-broker': expect.stringMatching(/^submariner-k8s-broker-sm-broker-a-member-[0-9a-f]{12}$/),
    });
    expect(trees.hub.inventory.releases[0].releaseName).toBe('fleet-hub-thanos');
    expect(JSON.stringify(trees[long].values('velero'))).not.toContain('prefix');
  });
});

test.each([
  [MetricPlugin, METRIC, 'thanos'],
  [GrafanaPlugin, {}, 'grafana'],
  [PolicyPlugin, { kyverno: {} }, 'kyverno'],
  [BackupPlugin, backup(), 'velero'],
  [DistributedStoragePlugin, CEPH, 'rook-ceph'],
  [FlaggerPlugin, { trafficRoutingProvider: 'kuma' }, 'kuma'],
  [SubmarinerPlugin, { ...SUBMARINER, clusterName: 'a' }, 'sm-broker'],
])('%p works alone in a stock chart', (Plugin: any, props, release) => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const chart = Testing.chart();
  new Plugin(chart, 'plugin', props);
  expect(Testing.synth(chart).map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toContain(
    `HelmRelease ${release}`,
  );
  warn.mockRestore();
});

describe('metric', () => {
  test('warns once of the members whose sidecar has no address, and still looks for a hand-made Service', () => {
    const metric = { ...METRIC, sidecarAddresses: { a: 'a.example.com' } };
    const { hub } = fleetWith({ metric });
    expect(warnings(hub)).toContain('plugins.metric.sidecarAddresses: has no address for b,');
    expect(hub.values('thanos').additionalEndpoints).toEqual([
      'a.example.com:10901',
      'dnssrv+_grpc._tcp.thanos-sidecar-remote.fleet-hub.svc',
    ]);
    expect(fleetWith({ metric: { ...metric, ...KURATOR } }).hub.values('thanos').query).toMatchObject({
      stores: ['a.example.com:10901'],
      dnsDiscovery: { sidecarsService: 'thanos-sidecar-remote' },
    });
  });

  test('refuses an address for a cluster that is no member', () => {
    expect(refused({ metric: { ...METRIC, sidecarAddresses: { aa: 'x' } } })).toContain(
      'sidecarAddresses.aa: is not a member',
    );
  });

  test('repairs withdrawn images only in the pinned chart, and says so', () => {
    const metric = { ...METRIC, ...KURATOR };
    expect(member({ metric }).values('prometheus')).toMatchObject({
      operator: { image: { repository: 'bitnamilegacy/prometheus-operator' } },
    });
    expect(formatDiagnostics(member({ metric }).diagnostics)).toContain('advisory: Bitnami has withdrawn');
    const newer = member({ metric: { ...metric, prometheus: { chart: { version: '11.3.10' } } } });
    expect(treeText(newer)).not.toContain('bitnamilegacy');
    expect(warnings(newer)).toContain('8.9.1, not 11.3.10');
  });

  test("puts objstore.yml together from a bucket's parts, with keys that stay text", () => {
    const s3 = {
      bucket: 'metrics',
      endpoint: 's3.example.com',
      credentials: { accessKey: '0123', secretKey: 'a: #b' },
    };
    const [secret] = member({ metric: { thanos: { objectStoreConfig: { secretName: 'store', s3 } } } }).model
      .literalSecrets;
    expect(atob((secret.data as any)['objstore.yml'])).toContain('access_key: "0123"\n  secret_key: "a: #b"\n');
  });
});

describe('grafana', () => {
  const valuesWith = (grafana: object): any => fleetWith({ metric: METRIC, grafana }).hub.values('grafana');

  test.each([
    [
      'the maintained chart',
      (datasources: object[]) =>
        Object.values<any>(valuesWith({ extraArgs: { datasources: { 'mine.yaml': { datasources } } } }).datasources)
          .flatMap((file) => file.datasources)
          .sort((a, b) => a.name.localeCompare(b.name)),
    ],
    [
      "Kurator's",
      (datasources: object[]) =>
        valuesWith({ ...KURATOR, extraArgs: { datasources: { secretDefinition: { datasources } } } }).datasources
          .secretDefinition.datasources,
    ],
  ])("adds Thanos to the user's data sources, as the default unless they have one, in %s", (_, sources) => {
    expect(sources([{ name: 'Mine' }])).toMatchObject([{ name: 'Mine' }, { name: 'Thanos', isDefault: true }]);
    expect(sources([{ name: 'Mine', isDefault: true }])[1].isDefault).toBe(false);
  });

  test('refuses a password in a value that the chart would ignore', () => {
    const message = refused({ grafana: { extraArgs: { adminPassword: 'hush-hush' } } });
    expect(message).toContain("the plugin's adminPassword");
    expect(message).not.toContain('hush-hush');
  });

  test('has no default password, and takes one out of the values', () => {
    const bare = fleetWith({ grafana: {} }).hub;
    expect(bare.inventory.secrets).toMatchObject([{ name: 'grafana-admin', generate: { password: 'alphanumeric' } }]);
    expect(bare.model.literalSecrets).toEqual([]);
    const given = fleetWith({ grafana: { extraArgs: { admin: { password: 'hush-hush' } } } }).hub;
    expect(given.objects).toEqual(bare.objects);
    expect(given.model.literalSecrets).toMatchObject([{ data: { password: btoa('hush-hush') } }]);
  });
});

describe('policy', () => {
  test('waits for Kyverno, with the defaults of the reference', () => {
    const cluster = member({ policy: { kyverno: { podSecurity: { standard: 'restricted' } } } });
    expect(cluster.unit('kyverno-pod-security').dependsOn).toContain('kyverno');
    expect(cluster.values('kyverno-policies')).toMatchObject({
      podSecurityStandard: 'restricted',
      podSecuritySeverity: 'medium',
      validationFailureAction: 'Audit',
    });
  });

  test('exempts the privileged workloads of the other plugins', () => {
    const { config } = fleetWith(ALL_PLUGINS).a.values('kyverno') as any;
    expect(config.webhooks.namespaceSelector.matchExpressions[0].values).toEqual(
      expect.arrayContaining(['flux-system', 'monitoring', 'rook-ceph', 'submariner-operator', 'velero']),
    );
  });

  test('gives both charts the version and the repository, but not the name', () => {
    const chart = { repository: 'oci://mirror.example.com', name: 'my-kyverno', version: '3.9.0' };
    expect(member({ policy: { kyverno: { chart, podSecurity: {} } } }).inventory.releases).toMatchObject([
      { ...chart, name: 'kyverno', chart: 'my-kyverno' },
      { repository: chart.repository, version: '3.9.0', chart: 'kyverno-policies' },
    ]);
  });

  test("adds only its policies to the module's Kyverno", () => {
    const cluster = synthCluster({
      modules: {
        policy: { type: 'kyverno', kyverno: { validationFailureAction: 'Audit', installDefaultPolicies: true } },
      },
      plugins: { policy: { kyverno: { podSecurity: {} } } },
    });
    expect(cluster.inventory.releases.map(({ name, version }) => `${name} ${version}`).sort()).toEqual([
      'kyverno 3.9.0',
      'kyverno-pod-security 3.9.0',
      'kyverno-policies 3.9.0',
    ]);
  });

  test('says so when a plugin in the namespace default exempts it', () => {
    const { a } = fleetWith({ grafana: {}, policy: { kyverno: {} } }, { hub: 'a', hubNamespace: 'default' });
    expect(warnings(a)).toContain('exempts the namespace default');
  });
});

describe('backup', () => {
  const locationOf = (cluster: any) => cluster.values('velero').configuration.backupStorageLocation[0];
  const location = (given: object, more?: object) => locationOf(member({ backup: backup(given, more) }));

  test('gives each cluster its own folder of the bucket', () => {
    expect(
      Object.values(fleetWith({ backup: backup({ prefix: 'fleet/' }) })).map((one) => locationOf(one).prefix),
    ).toEqual(['fleet/a', 'fleet/b']);
  });

  test('lets config change the S3 defaults, and an empty field overwrite nothing', () => {
    expect(
      location({ provider: 'huaweicloud', region: '', config: { region: 'cn-north-4', s3ForcePathStyle: 'false' } }),
    ).toMatchObject({
      provider: 'aws',
      config: { region: 'cn-north-4', s3ForcePathStyle: 'false', s3Url: 'http://s3.example.com:9000' },
    });
  });

  test.each([
    [GCP, 'velero-plugin-for-gcp:v1.14.1', {}],
    [AZURE, 'velero-plugin-for-microsoft-azure:v1.14.1', AZURE.config],
  ])('%j has its own plugin, and no S3 key', (given, image, config) => {
    const cluster = member({ backup: backup(given) });
    expect((cluster.values('velero') as any).initContainers[0].image).toBe(`docker.io/velero/${image}`);
    expect(locationOf(cluster).config).toEqual(config);
    expect(cluster.inventory.secrets).toMatchObject([{ namespace: 'velero', name: 'backup-keys', keys: ['cloud'] }]);
  });

  test('takes the plugin that goes with its chart', () => {
    expect(treeText(member({ backup: backup({}, { chart: { version: '5.0.2' } }) }))).toContain('for-aws:v1.7.1');
    const cluster = member({ backup: backup({}, { ...KURATOR, chart: { version: '12.1.0' } }) });
    expect((cluster.values('velero') as any).initContainers[0].image).toMatch(/:v1\.14\./);
    expect(cluster.diagnostics).toEqual([]);
  });

  test.each([
    [{ ...GCP, config: { region: 'x' } }, 'config.region: is refused by the gcp plugin'],
    [{ endpoint: 's3.example.com' }, 'endpoint: must be a URL'],
    [{ provider: 'minio', endpoint: undefined }, 'endpoint: is required for minio'],
    [{ ...AZURE, config: {} }, 'storageAccount: is required'],
    [{ provider: 'aliyun' }, 'provider'],
  ])('refuses %j', (given, says) => {
    expect(refused({ backup: backup(given) })).toContain(says);
  });

  test('refuses credentials in the values without showing them', () => {
    const message = refused({
      backup: backup({}, { extraArgs: { credentials: { secretContents: { cloud: 'hush-hush' } } } }),
    });
    expect(message).toContain('storage.credentials');
    expect(message).not.toContain('hush-hush');
  });
});

describe('distributed storage', () => {
  const ceph = (storage: object, extraArgs?: object) =>
    ({ distributedStorage: { storage: { storage }, extraArgs } }) as FleetPlugins;
  const disks = (plugins: FleetPlugins) => (member(plugins).values('rook-ceph') as any).cephClusterSpec.storage;
  const node = { name: 'n1', devices: [{ name: 'sdb' }] };

  test('takes only the nodes and disks that are named, by props or by extra values', () => {
    expect(disks(ceph({ nodes: [node] }))).toEqual({ nodes: [node], useAllNodes: false, useAllDevices: false });
    expect(disks(ceph({}, { cephClusterSpec: { storage: { nodes: [node] } } }))).toMatchObject({
      useAllNodes: false,
      useAllDevices: false,
    });
    expect(disks(ceph({ devices: node.devices }))).toEqual({ devices: node.devices, useAllDevices: false });
  });

  test.each([
    ['nothing', { distributedStorage: { storage: {} } }],
    ['an empty choice', ceph({})],
    ['nodes alone', ceph({ nodes: [{ name: 'n1' }] })],
    ['an empty list of devices', ceph({ devices: [] })],
    ['devices on no node', ceph({ useAllNodes: false, devices: node.devices })],
  ])('given %s, takes no disk, warns, and nothing waits for it', (_, plugins) => {
    const cluster = synthCluster({ plugins: { ...(plugins as object), grafana: {} } });
    expect(cluster.values('rook-ceph')).toMatchObject({ cephClusterSpec: { storage: { useAllDevices: false } } });
    expect(warnings(cluster)).toContain('Ceph gets no disk');
    expect(cluster.unit('fleet-grafana').dependsOn).not.toContain('rook-ceph');
  });

  test.each([
    [ceph({ useAllDevices: true }), true],
    [ceph({}, { cephClusterSpec: { storage: { useAllDevices: true } } }), true],
    [ceph({}, { cephClusterSpec: { storage: { storageClassDeviceSets: [{ name: 'cloud', count: 3 }] } } }), false],
    [ceph({}, { cephClusterSpec: { external: { enable: true } } }), false],
  ])('%j is storage, and whether it takes every empty disk is %s', (plugins, useAllDevices) => {
    const cluster = synthCluster({ plugins: { ...(plugins as object), grafana: {} } });
    expect(cluster.values('rook-ceph')).toMatchObject({ cephClusterSpec: { storage: { useAllDevices } } });
    expect(cluster.warnings).toEqual([]);
    expect(cluster.unit('fleet-grafana').dependsOn).toContain('rook-ceph');
  });

  test.each([
    [ceph({ nodes: [node, { name: 'n2' }] }), 'nodes[1]: names no device'],
    [ceph({ useAllNodes: false }), 'Ceph gets no disk'],
  ])('warns of %j', (plugins, says) => {
    expect(warnings(member(plugins))).toContain(says);
  });

  test('refuses a choice of disks that Rook would ignore', () => {
    expect(refused(ceph({ useAllNodes: true, nodes: [node] }))).toContain('makes Rook ignore nodes');
    expect(refused(ceph({ nodes: [node] }, { cephClusterSpec: { storage: { useAllDevices: true } } }))).toContain(
      'format other empty disks',
    );
  });

  test('reads the chart name rook as the operator, and gives each chart its own values', () => {
    const extraArgs = { image: { pullPolicy: 'Always' }, toolbox: { enabled: true } };
    const cluster = member({ distributedStorage: { ...CEPH, chart: { name: 'rook', version: '1.11.11' }, extraArgs } });
    expect(cluster.inventory.releases.map(({ chart, version }) => `${chart} ${version}`)).toEqual([
      'rook-ceph v1.11.11',
      'rook-ceph-cluster v1.11.11',
    ]);
    expect(cluster.values('rook')).toEqual({ image: extraArgs.image });
    expect(Object.keys(cluster.values('rook-ceph'))).toEqual(['cephClusterSpec', 'toolbox']);
  });

  test.each([
    [undefined, true],
    ['ceph-filesystem', true],
    ['local-path', false],
  ])('with the class %s, whether claims wait for it is %s', (storageClass, waits) => {
    const cluster = synthCluster({ common: { storageClass }, plugins: { distributedStorage: CEPH, grafana: {} } });
    expect(cluster.unit('fleet-grafana').dependsOn.includes('rook-ceph')).toBe(waits);
  });
});

describe('flagger', () => {
  test.each([
    ['istio', 'istio-system', []],
    ['kuma', 'kuma-system', ['kuma']],
    ['nginx', 'ingress-nginx', ['ingress-nginx']],
  ] as const)('for %s runs in %s, after %j', (trafficRoutingProvider, namespace, units) => {
    const cluster = member({
      flagger: { trafficRoutingProvider, publicTestloader: true, extraArgs: { image: { tag: '9' } } },
    });
    expect(cluster.values('flagger', namespace).meshProvider).toBe(trafficRoutingProvider);
    expect(cluster.unit('flagger').dependsOn).toEqual([...units, 'namespaces']);
    expect(cluster.values('testloader', namespace)).toEqual({});
  });

  test("uses the ingress module's nginx, and has it scraped", () => {
    const cluster = synthCluster({
      modules: { ingress: { baseDomain: 'example.com', nginx: { type: 'single', tls: { provider: 'none' } } } },
      plugins: { flagger: { trafficRoutingProvider: 'nginx' } },
    });
    expect(cluster.inventory.releases.filter(({ chart }) => chart === 'ingress-nginx')).toHaveLength(1);
    expect(cluster.values('ingress-nginx')).toMatchObject({
      controller: { kind: 'DaemonSet', podAnnotations: { 'prometheus.io/port': '10254' } },
    });
  });
});

describe('submariner', () => {
  const same = { a: '10.96.0.0/16', b: '10.96.0.0/16' };
  const globalcidrs = { a: '242.1.0.0/16', b: '242.2.0.0/16' };

  test('lists the key and the way into the broker as required, and takes them out of the values', () => {
    expect(member({ submariner: SUBMARINER }).inventory.secrets).toMatchObject([
      { name: 'submariner-broker', keys: ['ca', 'server', 'token'] },
      { name: 'submariner-psk', keys: ['psk'], shared: 'submariner-psk' },
    ]);
    const extraArgs = { ipsec: { psk: 'hush1' }, broker: { token: 'hush2', ca: 'Y2E=' } };
    const cluster = member({ submariner: { ...SUBMARINER, brokerAddress: 'api.example.com:6443', extraArgs } });
    expect(treeText(cluster)).not.toContain('hush');
    expect(cluster.model.literalSecrets.map(({ data }) => data)).toEqual([
      { token: btoa('hush2') },
      { psk: btoa('hush1') },
    ]);
    expect(
      (cluster.find('HelmRelease', 'sm-operator').spec as any).valuesFrom.map((one: any) => one.targetPath),
    ).toEqual(['ipsec.psk', 'broker.token']);
  });

  test('lets ranges overlap under Globalnet, which is off without it', () => {
    expect(
      member({ submariner: { ...SUBMARINER, serviceCidrs: same, globalcidrs } }).values('sm-operator').broker,
    ).toMatchObject({ globalnet: true });
    expect(member({ submariner: SUBMARINER }).values('sm-operator').broker).toMatchObject({ globalnet: false });
  });

  test.each([
    [{ serviceCidrs: same }, 'serviceCidrs.b: 10.96.0.0/16 overlaps serviceCidrs.a'],
    [
      { serviceCidrs: { a: '10.2.128.0/24', b: '10.102.0.0/16' } },
      'serviceCidrs.a: 10.2.128.0/24 overlaps clusterCidrs.b',
    ],
    [{ globalcidrs: { a: '242.0.0.0/8', b: '242.2.0.0/16' } }, 'overlaps globalcidrs.a'],
    [{ globalcidrs: { a: '242.1.0.0/16' } }, 'globalcidrs: has no range for b'],
    [{ clusterCidrs: { a: '10.1.0.0/16' } }, 'clusterCidrs: has no range for b'],
    [{ clusterCidrs: { ...SUBMARINER.clusterCidrs, c: '10.3.0.0/16' } }, 'clusterCidrs.c: is not a member'],
    [{ brokerCluster: 'c' }, 'brokerCluster: is not a member'],
    [{ clusterCidrs: { a: '10.1.0.0', b: '10.2.0.0/16' } }, 'must be an IPv4 range'],
  ])('refuses %j', (given, says) => {
    expect(refused({ submariner: { ...SUBMARINER, ...given } })).toContain(says);
  });

  test('refuses a cluster name that the chart would not keep as text', () => {
    const submariner = { clusterCidrs: { 123: '10.1.0.0/16' }, serviceCidrs: { 123: '10.2.0.0/16' } };
    expect(refused({ submariner }, { clusters: [{ name: '123' }] })).toContain('as a number');
  });
});
