import { Chart, Testing } from 'cdk8s';
import { LoggingModule, TracingModule } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { CLOSED_CLUSTERS } from '../support/closed-clusters';
import { folderWith } from '../support/folders';
import { furyctl, saved, synthFile } from '../support/furyctl';
import { onS3 } from '../support/observability';

const [SSO, BASIC_AUTH, AGENT] = Object.values(CLOSED_CLUSTERS);
const ON = { networkPoliciesEnabled: true };

const specOf = (cluster: any, name: string) => cluster.find('NetworkPolicy', `flotilla-${name}`).spec;
const namespacesIn = (peers: any[]) =>
  peers.map((peer) => peer.namespaceSelector.matchLabels?.['kubernetes.io/metadata.name'] ?? '*');
const callersOf = (spec: any, port: number) => {
  const rule = spec.ingress?.find(({ ports }) => ports?.[0].port === port);
  return rule && (rule.from ? namespacesIn(rule.from) : 'anywhere');
};
const warned = (cluster: any) => cluster.warnings.map(({ field, message }) => `${field}: ${message}`);
const withSettings = (networkPolicies: any, more: any = {}) =>
  synthCluster({ ...SSO, common: { ...ON, networkPolicies }, ...more });

describe('network policies', () => {
  test('add one unit, which can be pruned, and change no other object', () => {
    const [closed, open] = [synthCluster(SSO), synthCluster({ ...SSO, common: {} })];
    expect(open.all('NetworkPolicy')).toEqual([]);
    const policies = closed.unit('network-policies').objects;
    const text = (objects: readonly any[]) => objects.map((object) => JSON.stringify(object)).sort();
    expect(text(closed.objects.filter((object) => !policies.includes(object)))).toEqual(text(open.objects));
    expect(closed.inventory.units.find(({ name }) => name === 'network-policies')?.kept).toBeUndefined();
    expect(closed.warnings).toEqual(open.warnings);
  });

  test("close the modules' namespaces both ways, and neither kube-system nor the pod network's", () => {
    const denials = [SSO, BASIC_AUTH]
      .flatMap((props) => synthCluster(props).all('NetworkPolicy'))
      .filter(({ metadata }) => metadata.name === 'flotilla-default-deny');
    expect([...new Set(denials.map(({ metadata }) => metadata.namespace))].sort().join(' ')).toBe(
      'cert-manager forecastle gatekeeper-system headlamp ingress-haproxy ingress-nginx kyverno logging monitoring pomerium tracing',
    );
    for (const { spec } of denials) expect(spec).toEqual({ podSelector: {}, policyTypes: ['Ingress', 'Egress'] });
  });

  test('come before what starts pods, except the pod network', () => {
    const cluster = synthCluster(SSO);
    expect(cluster.unit('network-policies').dependsOn).toEqual(['namespaces']);
    for (const name of ['minio-logging', 'cert-manager', 'pomerium']) {
      expect(cluster.unit(name).dependsOn).toContain('network-policies');
    }
    expect(cluster.unit('cilium').dependsOn).not.toContain('network-policies');
  });

  test('are read from a furyctl.yaml, and can be patched', async () => {
    const patch =
      'apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: flotilla-default-deny, namespace: forecastle}\n$patch: delete';
    const file = furyctl({ common: ON, customPatches: { patchesStrategicMerge: [patch] } });
    const denials = (await synthFile(saved(file)))
      .all('NetworkPolicy')
      .filter(({ metadata }) => /deny/.test(metadata.name));
    expect(denials.map(({ metadata }) => metadata.namespace)).toEqual(['cert-manager', 'ingress-nginx']);
  });

  test('let a UI be reached by its controller, or under SSO by the proxy', () => {
    expect(callersOf(specOf(synthCluster(SSO), 'forecastle'), 3000)).toEqual(['pomerium']);
    expect(callersOf(specOf(synthCluster(BASIC_AUTH), 'forecastle'), 3000)).toEqual(['ingress-nginx']);
    expect(callersOf(specOf(synthCluster(AGENT), 'forecastle'), 3000)).toBe('anywhere');
  });

  test("let Pomerium reach a Service of ours that a user's route names", () => {
    const routes = [
      { from: 'https://loki.example.com', to: 'http://loki-distributed-gateway.logging.svc.cluster.local' },
    ];
    const cluster = synthCluster({
      ...SSO,
      modules: { ...SSO.modules, auth: { ...SSO.modules.auth, pomerium: { routes } } },
    });
    expect(callersOf(specOf(cluster, 'loki-distributed-gateway'), 8080)).toContain('pomerium');
    expect(callersOf(specOf(cluster, 'tempo-distributed-gateway'), 8080)).not.toContain('pomerium');
  });

  test.each([
    ['s3.example.com', false, 443, []],
    ['10.1.2.3', true, 80, []],
    ['rgw.rook-ceph.svc:80', true, 80, ['rook-ceph']],
    ['rgw.rook-ceph.svc.cluster.local', false, 443, ['rook-ceph']],
    ['seaweed:8333', true, 8333, ['tracing']],
  ])('let a store reach the bucket at %s', (endpoint, insecure, port, namespaces) => {
    const tempo = onS3('traces', { endpoint, insecure });
    const { egress } = specOf(
      synthCluster({ common: ON, modules: { tracing: { type: 'tempo', tempo } } }),
      'tempo-distributed',
    );
    expect(egress).toContainEqual({ ports: [{ port, protocol: 'TCP' }] });
    const whole = egress.flatMap(({ to = [] }) => to).filter(({ podSelector }) => !podSelector);
    expect(namespacesIn(whole)).toEqual(namespaces);
  });

  test("use the API server's ports as given", () => {
    const ports = (settings: any) =>
      specOf(withSettings(settings), 'forecastle').egress[0].ports.map(({ port }) => port);
    expect([ports(undefined), ports({ apiServerPorts: [16443] })]).toEqual([[443, 6443], [16443]]);
  });

  test('open both ends for a client that is a pod of ours', () => {
    const cluster = withSettings({
      clients: [
        {
          namespace: 'logging',
          labels: { 'app.kubernetes.io/instance': 'loki-distributed' },
          services: ['alertmanager-operated.monitoring'],
        },
      ],
    });
    expect(callersOf(specOf(cluster, 'alertmanager'), 9093)).toContain('logging');
    expect(JSON.stringify(specOf(cluster, 'loki-distributed').egress)).toContain('9093');
  });

  test('refuse settings that the API server would, and warn of those that allow nothing', () => {
    expect(() => withSettings({ apiServerPorts: [0] })).toThrow('apiServerPorts[0]');
    expect(() => withSettings({ exempt: [{ namespace: 'logging', labels: { app: 'a b' } }] })).toThrow(
      'not a Kubernetes label',
    );
    const cluster = withSettings({
      exempt: [{ namespace: 'loging' }],
      clients: [{ namespace: 'shop', services: ['loki.logging'] }],
    });
    expect(cluster.warnings.map(({ field, fix }) => `${field}: ${fix}`)).toEqual([
      'common.networkPolicies.exempt[0].namespace: did you mean "logging"?',
      expect.stringMatching(/^common.networkPolicies.clients\[0\].services\[0\]: .* loki-distributed-gateway.logging/),
    ]);
  });
});

describe('a module by itself', () => {
  const policies = (build: (chart: Chart) => void) => {
    const chart = new Chart(Testing.app(), 'own');
    build(chart);
    return Testing.synth(chart).filter(({ kind }) => kind === 'NetworkPolicy');
  };

  test("lets any pod scrape and query it where the monitoring is another's, and none where there is none", () => {
    const gateway = (services: any) =>
      policies(
        (chart) =>
          new TracingModule(chart, 'tracing', { type: 'tempo', common: ON, services, units: ['network-policies'] }),
      ).find(({ metadata }) => metadata.name === 'flotilla-tempo-distributed-gateway').spec;
    expect([callersOf(gateway({ metrics: {} }), 8080), callersOf(gateway({}), 8080)]).toEqual([['*'], undefined]);
  });

  test('leaves the policies out of another install step', () => {
    expect(
      policies((chart) => new LoggingModule(chart, 'logging', { type: 'loki', common: ON, units: ['loki'] })),
    ).toEqual([]);
  });
});

describe("users' own workloads", () => {
  const helm = (namespace: string, values = {}) => ({
    plugins: {
      helm: {
        releases: [{ name: 'own', namespace, chart: 'oci://example.com/own', version: '1.0.0', values: [values] }],
      },
    },
  });
  const resources = (...objects: any[]) => ({
    customResources: [
      `${folderWith({ 'own.yaml': objects.map((one) => JSON.stringify(one)).join('\n---\n') })}/own.yaml`,
    ],
  });
  const metadata = { name: 'own', namespace: 'monitoring' };
  const job = (labels: any) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata,
    spec: { template: { metadata: { labels }, spec: { containers: [{ name: 'own', image: 'example.com/own:1' }] } } },
  });
  const policy = (matchLabels: any) => ({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata,
    spec: { podSelector: { matchLabels } },
  });

  test('a release in a closed namespace warns until it is exempt', () => {
    expect(warned(withSettings({}, helm('cert-manager')))).toEqual([
      expect.stringMatching(/^plugins.helm.releases\[0\]: the network policies close namespace cert-manager/),
    ]);
    const exempt = withSettings(
      { exempt: [{ namespace: 'cert-manager', labels: { app: 'own' } }] },
      helm('cert-manager'),
    );
    expect(warned(exempt)).toEqual([]);
    expect(specOf(exempt, 'exempt-1')).toMatchObject({
      podSelector: { matchLabels: { app: 'own' } },
      ingress: [{}],
      egress: [{}],
    });
    expect(warned(withSettings({}, helm('shop')))).toEqual([]);
  });

  test('a plain workload warns until a policy of their own picks it', () => {
    const count = (...objects: any[]) => withSettings({}, resources(...objects)).warnings.length;
    const own = job({ app: 'own' });
    expect([count(own), count(own, policy({ app: 'other' })), count(own, policy({ app: 'own' }))]).toEqual([1, 1, 0]);
    expect(count({ apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster', metadata, spec: { instances: 1 } })).toBe(1);
    expect(count({ apiVersion: 'v1', kind: 'ConfigMap', metadata })).toBe(0);
  });

  test('a caller of a closed Service warns until it is a client', () => {
    const caller = helm('keda', { url: 'http://prometheus-operated.monitoring.svc:9090' });
    expect(warned(withSettings({}, caller))).toEqual([
      expect.stringContaining('names Service prometheus-operated.monitoring'),
    ]);
    const allowed = withSettings(
      { clients: [{ namespace: 'keda', services: ['prometheus-operated.monitoring'] }] },
      caller,
    );
    expect(warned(allowed)).toEqual([]);
    expect(callersOf(specOf(allowed, 'prometheus'), 9090)).toContain('keda');
  });

  test('a sender of traces, and a host that only looks like a Service, do not', () => {
    const values = { otlp: 'tempo-distributed-distributor.tracing:4317', host: 'grafana.monitoring.example.com' };
    expect(warned(withSettings({}, helm('shop', values)))).toEqual([]);
  });

  test('an Ingress of their own for a closed Service warns until its controller is a client', () => {
    const backend = { service: { name: 'mimir-distributed-gateway', port: { number: 80 } } };
    const ingress = resources({
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata,
      spec: { ingressClassName: 'haproxy-internal', defaultBackend: backend },
    });
    expect(warned(withSettings({}, ingress))).toEqual([expect.stringContaining('close to its controller')]);
    const clients = [{ namespace: 'ingress-haproxy', services: ['mimir-distributed-gateway.monitoring'] }];
    expect(warned(withSettings({ clients }, ingress))).toEqual([]);
  });
});
