import type { ClusterChartProps } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { ingress, sso } from '../support/edge';
import { chartsOf, expectVerified, needs, render, verifyFindings } from './support';

const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };
const at = (namespace: string, name: string) => ({ metadata: { namespace, name } });

describe('patches inside real charts', () => {
  const cluster = synthCluster({
    modules: { ingress: ingress(), networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: '24' } } },
    customPatches: {
      configMapGenerator: [
        { name: 'cilium-config', namespace: 'kube-system', behavior: 'merge', literals: ['debug=true'] },
        { name: 'hubble-ui-nginx', namespace: 'kube-system', behavior: 'replace', literals: ['only=this'] },
        { name: 'proxy', namespace: 'cert-manager', literals: ['HTTPS_PROXY=proxy.example.com'] },
      ],
      patchesStrategicMerge: [{ ...DEPLOYMENT, ...at('kube-system', 'hubble-relay'), $patch: 'delete' }],
      patches: [
        {
          target: { kind: 'Deployment', name: 'cert-manager' },
          patch: [
            {
              op: 'add',
              path: '/spec/template/spec/containers/0/envFrom',
              value: [{ configMapRef: { name: 'proxy' } }],
            },
          ],
        },
        {
          target: { kind: 'Deployment', labelSelector: 'app.kubernetes.io/component=webhook' },
          patch: { spec: { replicas: 7 } },
        },
        {
          target: { kind: 'Deployment', name: 'cert-manager-cainjector' },
          patch: { metadata: { name: 'injector' } },
          options: { allowNameChange: true },
        },
        {
          target: { kind: 'Deployment', name: 'hubble-ui|cilium-operator' },
          patch: { spec: { replicas: 1, template: { spec: { volumes: [{ name: 'scratch', emptyDir: {} }] } } } },
        },
        {
          target: { kind: 'Deployment', name: 'cert-manager(-webhook)?' },
          patch: [{ op: 'add', path: '/spec/replicas', value: 7 }],
        },
      ],
      images: [
        { name: 'registry.sighup.io/fury/jetstack/cert-manager-webhook', newTag: 'v9' },
        { name: 'quay.io/cilium/cilium', newName: 'example.com/cilium' },
      ],
    },
  });

  needs({ charts: chartsOf(cluster) }).test('each shows in the rendered object', async () => {
    await expectVerified(cluster);
    const rendered = await render(cluster);
    const container = (kind: string, name: string) => rendered.find(kind, name).spec.template.spec.containers[0];
    expect(rendered.find('ConfigMap', 'cilium-config').data).toMatchObject({ debug: 'true', ipam: 'cluster-pool' });
    expect(rendered.find('ConfigMap', 'hubble-ui-nginx').data).toEqual({ only: 'this' });
    const { name } = container('Deployment', 'cert-manager').envFrom[0].configMapRef;
    expect(rendered.find('ConfigMap', name).data).toEqual({ HTTPS_PROXY: 'proxy.example.com' });
    const volumes = rendered.find('Deployment', 'hubble-ui').spec.template.spec.volumes.map((one: any) => one.name);
    expect(volumes).toEqual(expect.arrayContaining(['scratch', 'hubble-ui-nginx-conf']));
    const deployments = rendered.all('Deployment');
    const names = deployments.map(({ metadata }) => metadata.name);
    expect([names.includes('hubble-relay'), names.includes('injector')]).toEqual([false, true]);
    expect(deployments.filter(({ spec }) => spec.replicas === 7)).toMatchObject([
      at('cert-manager', 'cert-manager'),
      at('cert-manager', 'cert-manager-webhook'),
    ]);
    expect(container('Deployment', 'cert-manager-webhook').image).toBe('quay.io/jetstack/cert-manager-webhook:v9');
    expect(container('DaemonSet', 'cilium').image).toMatch(/^example.com\/cilium:v/);
  });
});

describe('a patch of a real chart', () => {
  const patched = (patch: any, name = 'cert-manager') =>
    synthCluster({
      modules: { ingress: ingress() },
      customPatches: { patches: [{ target: { kind: 'Deployment', name }, patch }] },
    });
  const withCharts = needs({ charts: chartsOf(patched({})) });

  withCharts.test('fails verify when it names a container that is not there', async () => {
    const containers = [{ name: 'proxy', resources: { limits: { cpu: '1' } } }];
    expect(await verifyFindings(patched({ spec: { template: { spec: { containers } } } }))).toEqual([
      expect.stringMatching(/^error.*container proxy has no image\n.*one of cert-manager-controller/),
    ]);
  });

  withCharts.test('fails verify when it changes nothing, and warns once when its target is wide', async () => {
    const idle = { spec: { replicas: 1 } };
    expect(await verifyFindings(patched(idle))).toEqual([expect.stringMatching(/^error.*changes nothing/)]);
    expect(await verifyFindings(patched(idle, 'cert-manager.*'))).toEqual([
      expect.stringMatching(/^warning.*changes nothing/),
    ]);
  });

  withCharts.test('removes a label that is null, and an absent one does no harm', async () => {
    const metadata = { labels: { app: null, absent: null, added: 'yes' }, annotations: { 'example.com/absent': null } };
    const before = (await render(patched({ spec: { replicas: 2 } }))).find('Deployment', 'cert-manager').metadata;
    const { app, ...others } = before.labels;
    expect(app).toBe('cert-manager');
    const after = (await render(patched({ metadata }))).find('Deployment', 'cert-manager').metadata;
    expect([after.labels, after.annotations ?? {}]).toEqual([{ ...others, added: 'yes' }, {}]);
    const bare = patched({ metadata: { labels: null } });
    await expectVerified(bare);
    expect((await render(bare)).find('Deployment', 'cert-manager').metadata.labels).toBeUndefined();
  });

  withCharts.test('deletes only what a wide target fits', async () => {
    const rendered = await render(patched({ $patch: 'delete' }, 'cert-manager-.*'));
    expect(rendered.of('cert-manager').filter(({ kind }) => kind === 'Deployment')).toMatchObject([
      at('cert-manager', 'cert-manager'),
    ]);
  });
});

describe("KFD's container names", () => {
  const patch = (name: string, ...names: string[]) => ({
    ...DEPLOYMENT,
    ...at('monitoring', name),
    spec: { template: { spec: { containers: names.map((one) => ({ name: one, workingDir: `/${one}` })) } } },
  });
  const patchesStrategicMerge = [
    patch('grafana', 'grafana', 'datasource-sidecar', 'dashboard-sidecar'),
    patch('prometheus-operator', 'prometheus-operator'),
  ];
  const cluster = synthCluster({
    modules: { monitoring: { type: 'prometheus' } },
    customPatches: { patchesStrategicMerge },
  });

  needs({ charts: chartsOf(cluster) }).test("reach the chart's containers", async () => {
    await expectVerified(cluster);
    expect((await render(cluster)).find('Deployment', 'grafana').spec.template.spec.containers).toMatchObject([
      { name: 'grafana', workingDir: '/grafana' },
      { name: 'grafana-sc-datasources', workingDir: '/datasource-sidecar' },
      { name: 'grafana-sc-dashboard', workingDir: '/dashboard-sidecar' },
    ]);
  });
});

const EVERYTHING: Record<string, NonNullable<ClusterChartProps['modules']>> = {
  'Calico, Loki, Mimir and Gatekeeper': {
    networking: { type: 'calico' },
    ingress: ingress({ nginx: { type: 'single' } }),
    auth: sso(),
    monitoring: { type: 'mimir' },
    logging: { type: 'loki' },
    tracing: { type: 'tempo' },
    policy: { type: 'gatekeeper', gatekeeper: { installDefaultPolicies: true, enforcementAction: 'deny' } },
    dr: { type: 'on-premises', velero: { snapshotController: { install: true } } },
  },
  'Cilium, OpenSearch and Kyverno': {
    networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: '24' } },
    ingress: ingress({ nginx: { type: 'dual' } }),
    monitoring: { type: 'prometheus' },
    logging: { type: 'opensearch', opensearch: { type: 'single' } },
    policy: { type: 'kyverno', kyverno: { installDefaultPolicies: true, validationFailureAction: 'Enforce' } },
  },
};

/** KFD's workloads by namespace, for each of the clusters above. */
const KFD_WORKLOADS = [
  {
    'cert-manager': 'cert-manager cert-manager-cainjector cert-manager-webhook',
    'ingress-nginx': 'forecastle ingress-nginx-controller',
    'kube-system': 'dex velero node-agent minio',
    pomerium: 'pomerium',
    monitoring: `grafana prometheus-operator prometheus-adapter kube-state-metrics node-exporter blackbox-exporter
      x509-certificate-exporter x509-certificate-exporter-data-plane x509-certificate-exporter-control-plane minio-monitoring
      mimir-distributed-ingester mimir-distributed-querier mimir-distributed-gateway`,
    logging:
      'logging-operator minio-logging loki-distributed-ingester loki-distributed-distributor loki-distributed-gateway',
    tracing: 'minio-tracing tempo-distributed-ingester tempo-distributed-distributor',
    'gatekeeper-system': 'gatekeeper-audit gatekeeper-controller-manager gatekeeper-policy-manager',
    'tigera-operator': 'tigera-operator',
  },
  {
    'kube-system': 'cilium cilium-operator hubble-relay hubble-ui',
    'ingress-nginx': 'ingress-nginx-controller-external ingress-nginx-controller-internal',
    logging: 'opensearch-cluster-master opensearch-dashboards',
    kyverno:
      'kyverno-admission-controller kyverno-background-controller kyverno-cleanup-controller kyverno-reports-controller',
  },
];

describe.each(Object.keys(EVERYTHING))('a cluster with %s', (title) => {
  const modules = EVERYTHING[title];
  const workloads = Object.entries(KFD_WORKLOADS[Object.keys(EVERYTHING).indexOf(title)]!).flatMap(
    ([namespace, names]) => (names as string).split(/\s+/).map((name) => ({ namespace, name })),
  );
  const patches = workloads.map(({ namespace, name }) => ({
    target: { group: 'apps', namespace, name },
    patch: { metadata: { annotations: { kfd: name } } },
  }));
  const cluster = synthCluster({ modules, common: { registry: 'mirror.example.com/all' }, customPatches: { patches } });
  const withCharts = needs({ charts: chartsOf(cluster) });

  withCharts.test("has each workload under KFD's name, for a patch to find", async () => {
    const reached = (await render(cluster)).objects.flatMap(({ metadata }) => metadata.annotations?.kfd ?? []);
    expect(reached.sort()).toEqual(workloads.map(({ name }) => name).sort());
  });

  withCharts.test('names no upstream registry anywhere, once a mirror is set', async () => {
    await expectVerified(cluster);
    const hosts = new Set(cluster.inventory.images.map(({ source }) => source.split('/')[0]));
    expect(hosts.size).toBeGreaterThan(3);
    const naming = (await render(cluster)).objects
      .filter(({ kind }) => kind !== 'CustomResourceDefinition')
      .flatMap((object) => {
        const found =
          JSON.stringify(object).match(new RegExp(`(?<![\\w./])(${[...hosts].join('|')})/[\\w./:-]*`, 'g')) ?? [];
        return found.map((text) => `${object.kind} ${object.metadata.name}: ${text}`);
      });
    expect(naming).toEqual([]);
  });
});
