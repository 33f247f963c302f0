import { parse } from 'yaml';
import { CLUSTER_ALERTS } from '../../lib/components/kube-prometheus-stack/alertmanager';
import { OUTPUT_PLUGINS } from '../../lib/components/logging-operator/custom-outputs';
import { selects } from '../../lib/kernel/selectors';
import { AWKWARD_PASSWORD, INFRA, INGRESS, onS3, SSO, withModules } from '../support/observability';
import { chartsOf, needs, podsOf, type Rendered, realCrd, render } from './support';

const STACK = 'kube-prometheus-stack';
const RESOURCES = { requests: { cpu: '111m', memory: '222Mi' }, limits: { cpu: '333m', memory: '444Mi' } };
const ROLE = `contains(groups[*], 'a#b;{{ c }}') && 'Admin'\n  || "role"`;
const REMOTE_WRITE = {
  url: 'https://a.example.com/push',
  headers: { 'X-Text': `{{ .Release.Name }} "${'long '.repeat(30)}" {{{` },
};
const pool = (name: string) => ({ overrides: { nodeSelector: { pool: name } } });
const minio = (name: string) => ({ ...pool(name), storageSize: '7Gi', rootUser: { password: AWKWARD_PASSWORD } });

/** Renders a cluster once for the tests of a block. */
function rendering(name: string, cluster: ReturnType<typeof withModules>, body: (rendered: () => Rendered) => void) {
  needs({ charts: chartsOf(cluster) }).describe(name, () => {
    let rendered: Rendered;
    beforeAll(async () => {
      rendered = await render(cluster);
    });
    body(() => rendered);
  });
}

const configIn = (rendered: Rendered, name: string, key: string) => parse(rendered.find('ConfigMap', name).data[key]);
const podOf = (rendered: Rendered, name: string) =>
  podsOf(rendered).find(({ owner }) => owner.metadata.name === name)?.spec;

const everything = withModules(
  {
    monitoring: {
      type: 'mimir',
      prometheus: {
        resources: RESOURCES,
        retentionTime: '3w',
        retentionSize: '9GB',
        storageSize: '11Gi',
        remoteWrite: [REMOTE_WRITE],
      },
      prometheusAdapter: { ...pool('adapter'), resources: RESOURCES },
      grafana: {
        ...pool('grafana'),
        usersRoleAttributePath: ROLE,
        adminUser: { name: 'own', keys: { 'admin-password': 'pw' } },
      },
      blackboxExporter: pool('blackbox'),
      kubeStateMetrics: pool('ksm'),
      x509Exporter: pool('x509'),
      mimir: { ...pool('mimir'), retentionTime: '90d' },
      minio: minio('minio-m'),
    },
    logging: {
      type: 'loki',
      loki: { ...pool('loki'), resources: RESOURCES, retentionTime: '14d' },
      operator: pool('operator'),
      minio: minio('minio-l'),
    },
    tracing: { type: 'tempo', tempo: { ...pool('tempo'), retentionTime: '2d' }, minio: minio('minio-t') },
  },
  { common: { ...INFRA, storageClass: 'fast' }, services: { ingress: INGRESS, auth: SSO } },
);

rendering('with every option set', everything, (rendered) => {
  test('Prometheus has its settings, and reads monitors whatever their labels', () => {
    const { spec } = rendered().find('Prometheus', `${STACK}-prometheus`);
    expect(spec).toMatchObject({
      resources: RESOURCES,
      retention: '3w',
      retentionSize: '9GB',
      externalLabels: { k8s_cluster: 'test' },
      externalUrl: 'https://prometheus.ops.example.com',
      storage: {
        volumeClaimTemplate: { spec: { storageClassName: 'fast', resources: { requests: { storage: '11Gi' } } } },
      },
    });
    for (const kind of ['serviceMonitor', 'podMonitor', 'probe', 'rule', 'scrapeConfig']) {
      expect([spec[`${kind}Selector`], spec[`${kind}NamespaceSelector`]]).toEqual([{}, {}]);
    }
    expect(spec.remoteWrite).toEqual([expect.objectContaining({ headers: { 'X-Scope-OrgID': 'fury' } }), REMOTE_WRITE]);
  });

  test.each([
    ['prometheus-operator', 'infra'],
    ['prometheus-adapter', 'adapter'],
    ['grafana', 'grafana'],
    ['blackbox-exporter', 'blackbox'],
    ['kube-state-metrics', 'ksm'],
    ['x509-certificate-exporter', 'x509'],
    ['mimir-distributed-ingester', 'mimir'],
    ['minio-monitoring-post-job', 'minio-m'],
    ['loki-distributed-gateway', 'loki'],
    ['logging-operator', 'operator'],
    ['minio-logging', 'minio-l'],
    ['tempo-distributed-memcached', 'tempo'],
    ['minio-tracing', 'minio-t'],
  ])('%s runs in the pool %s', (name, expected) => {
    expect(podOf(rendered(), name).nodeSelector.pool).toBe(expected);
  });

  test("every claim has the cluster's class, and MinIO's their size", () => {
    const claims = rendered()
      .all('StatefulSet')
      .flatMap(({ spec }) => spec.volumeClaimTemplates ?? []);
    expect(claims.map(({ spec }) => spec.storageClassName)).toEqual(Array(11).fill('fast'));
    const { spec } = rendered().find('StatefulSet', 'minio-logging');
    expect([
      spec.replicas,
      ...spec.volumeClaimTemplates.map((claim: any) => claim.spec.resources.requests.storage),
    ]).toEqual([3, '7Gi', '7Gi']);
  });

  test('no chart makes a password or a MinIO user of its own', () => {
    expect(
      rendered()
        .all('Secret')
        .map(({ metadata }) => metadata.name),
    ).toEqual([`alertmanager-${STACK}-alertmanager`]);
    expect(JSON.stringify(rendered().objects)).not.toMatch(/console123|1xyz/);
  });

  test("every part of Loki, Mimir and Tempo gets its bucket's keys from the environment", () => {
    const containers = podsOf(rendered())
      .filter(({ owner }) => owner.kind !== 'Job')
      .flatMap(({ owner, spec }) =>
        (spec.containers ?? []).map((container: any) => ({ ...container, home: owner.metadata.namespace })),
      )
      .filter(({ image }) => /grafana\/(loki|mimir|tempo):/.test(image));
    expect(containers).toHaveLength(19);
    for (const { env, home } of containers) {
      const secretKeyRef = { name: `minio-${home}-root`, key: 'rootPassword' };
      expect(env).toContainEqual({ name: 'AWS_SECRET_ACCESS_KEY', valueFrom: { secretKeyRef } });
    }
  });

  test('the stores have their retention', () => {
    expect(
      configIn(rendered(), 'mimir-distributed-config', 'mimir.yaml').limits.compactor_blocks_retention_period,
    ).toBe('90d');
    expect(configIn(rendered(), 'tempo-distributed-config', 'tempo.yaml').compactor.compaction.block_retention).toBe(
      '48h',
    );
    expect(configIn(rendered(), 'loki', 'config.yaml')).toMatchObject({
      limits_config: { retention_period: '14d' },
      compactor: { retention_enabled: true },
    });
  });

  test('every part of Loki, and the adapter, has its resources', () => {
    const pods = podsOf(rendered()).filter(({ owner }) => /^(loki-|prometheus-adapter)/.test(owner.metadata.name));
    expect(pods.map(({ spec }) => spec.containers[0].resources)).toEqual(Array(9).fill(RESOURCES));
  });

  test("Tempo's receivers are on its distributor's Service", () => {
    const ports = rendered()
      .find('Service', 'tempo-distributed-distributor')
      .spec.ports.map(({ port }: any) => port);
    expect(ports).toEqual(expect.arrayContaining([4317, 4318, 14250, 14268, 6831, 6832, 9411]));
  });

  test("Grafana trusts the proxy's token, keeps the role expression whole, and lets nobody in unnamed", () => {
    const ini = rendered().find('ConfigMap', 'grafana').data['grafana.ini'];
    expect(ini).toContain('jwk_set_url = https://pomerium.example.com/.well-known/pomerium/jwks.json');
    expect(ini).toContain(`role_attribute_path = """contains(groups[*], 'a#b;{{ c }}') && 'Admin' || "role""""\n`);
    const { env } = podOf(rendered(), 'grafana').containers.find(({ name }: any) => name === 'grafana');
    expect(ini + JSON.stringify(env)).not.toMatch(/anonymous/i);
    expect(env).toContainEqual({
      name: 'GF_SECURITY_ADMIN_PASSWORD',
      valueFrom: { secretKeyRef: { name: 'own', key: 'pw' } },
    });
  });

  test("Grafana's sidecars find the chart's own dashboards and all data sources", () => {
    const found = (sidecar: string) => {
      const { env } = podOf(rendered(), 'grafana').containers.find(({ name }: any) => name === sidecar);
      const settings = Object.fromEntries(env.map(({ name, value }: any) => [name, value]));
      expect([settings.NAMESPACE, settings.LABEL_VALUE]).toEqual(['ALL', undefined]);
      return rendered()
        .all('ConfigMap')
        .filter(({ metadata }) => settings.LABEL in (metadata.labels ?? {}));
    };
    expect(found('grafana-sc-dashboard').length).toBeGreaterThan(20);
    const { datasources } = parse(found('grafana-sc-datasources')[0].data['datasource.yaml']);
    expect(datasources.map(({ uid }: any) => uid)).toEqual(['prometheus', 'alertmanager', 'mimir', 'loki', 'tempo']);
    expect(datasources[3].jsonData.derivedFields[0].url).toBe('$${__value.raw}');
  });

  test('every alert that we route by name is one that is shipped', () => {
    const rules = rendered()
      .all('PrometheusRule')
      .flatMap(({ spec }) => spec.groups.flatMap((group: any) => group.rules));
    const names = rules.map(({ alert }) => alert);
    for (const name of CLUSTER_ALERTS) expect(names).toContainEqual(expect.stringMatching(`^${name}$`));
    expect(rules.find(({ alert }) => alert === 'Watchdog').expr).toBe('vector(1)');
  });

  test('each of our monitors picks something, and only what has its port', () => {
    // The operator makes the Services of these two.
    const monitors = [...everything.all('PodMonitor'), ...everything.all('ServiceMonitor')].filter(
      ({ metadata }) => !metadata.name.startsWith('fluent'),
    );
    expect(monitors).toHaveLength(8);
    for (const { kind, metadata, spec } of monitors as any[]) {
      const targets = rendered()
        .objects.filter(
          (object) =>
            object.metadata.namespace === metadata.namespace &&
            (object.kind === 'Service') === (kind === 'ServiceMonitor'),
        )
        .map((object) => (object.kind === 'Service' ? object : object.spec?.template))
        .filter((target) => target && selects(spec.selector, target.metadata?.labels ?? {}));
      const [{ port }] = spec.endpoints ?? spec.podMetricsEndpoints;
      const hasPort = targets.map((target) =>
        (target.spec.ports ?? target.spec.containers[0].ports).some(({ name }: any) => name === port),
      );
      expect([metadata.name, new Set(hasPort)]).toEqual([metadata.name, new Set([true])]);
    }
  });

  test('no update waits for a node that a small pool does not have', () => {
    const stuck = rendered()
      .all('Deployment')
      .filter(
        ({ spec }) => spec.template.spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution,
      )
      .filter(({ spec }) => spec.replicas > 1 || spec.strategy?.rollingUpdate?.maxSurge !== 0);
    expect(stuck.map(({ metadata }) => metadata.name)).toEqual([]);
  });
});

const endpoint = { region: 'fr-par', insecure: true };
const external = withModules({
  monitoring: { type: 'mimir', mimir: onS3('metrics', endpoint) },
  logging: { type: 'loki', loki: onS3('logs', endpoint) },
  tracing: { type: 'tempo', tempo: onS3('traces', endpoint) },
});

rendering('on external S3', external, (rendered) => {
  test('each store has its endpoint and bucket, and no key in its config', () => {
    const s3 = { ...endpoint, endpoint: 's3.example.com:9000' };
    const mimir = configIn(rendered(), 'mimir-distributed-config', 'mimir.yaml');
    expect([mimir.common.storage.s3, mimir.blocks_storage.s3]).toEqual([s3, { bucket_name: 'metrics' }]);
    expect(configIn(rendered(), 'loki', 'config.yaml').common.storage.s3).toEqual({
      ...s3,
      bucketnames: 'logs',
      s3forcepathstyle: true,
    });
    expect(configIn(rendered(), 'tempo-distributed-config', 'tempo.yaml').storage.trace.s3).toEqual({
      ...s3,
      bucket: 'traces',
    });
  });
});

const unmonitored = withModules({ logging: { type: 'loki' }, tracing: { type: 'tempo' } });

rendering('without monitoring', unmonitored, (rendered) => {
  test('no chart renders a monitor', () => {
    expect(rendered().objects.filter(({ apiVersion }) => apiVersion.startsWith('monitoring.coreos.com'))).toEqual([]);
  });
});

const triple = withModules(
  {
    logging: {
      type: 'opensearch',
      opensearch: { ...pool('search'), type: 'triple', storageSize: '33Gi', resources: RESOURCES },
    },
  },
  { common: { storageClass: 'fast' } },
);

rendering('OpenSearch', triple, (rendered) => {
  test('has its nodes, volumes, heap and place', () => {
    const { spec } = rendered().find('StatefulSet', 'opensearch-cluster-master');
    const [{ env, resources }] = spec.template.spec.containers;
    expect([spec.replicas, resources]).toEqual([3, RESOURCES]);
    expect(spec.volumeClaimTemplates[0].spec).toMatchObject({
      storageClassName: 'fast',
      resources: { requests: { storage: '33Gi' } },
    });
    expect(env).toContainEqual({ name: 'OPENSEARCH_JAVA_OPTS', value: '-Xms222m -Xmx222m' });
    expect(podOf(rendered(), 'opensearch-dashboards').nodeSelector).toEqual({ pool: 'search' });
  });
});

const tls = { provider: 'none' };
const controllers = withModules({
  ingress: { baseDomain: 'ops.example.com', nginx: { type: 'dual', tls }, haproxy: { type: 'single', tls } },
  logging: { type: 'loki' },
});

rendering('beside ingress controllers', controllers, (rendered) => {
  test.each([
    ['ingress-nginx', 2],
    ['ingress-haproxy', 1],
  ])('the flow %s picks their %i workloads', (flow, count) => {
    const { metadata, spec } = controllers.object('Flow', flow);
    const picked = [...rendered().all('DaemonSet'), ...rendered().all('Deployment')]
      .filter((workload) => workload.metadata.namespace === metadata.namespace)
      .filter((workload) =>
        selects({ matchLabels: spec.match[0].select.labels }, workload.spec.template.metadata.labels),
      );
    expect(picked).toHaveLength(count);
  });
});

const patch = (apiVersion: string, kind: string, id: string, body: object) => {
  const [namespace, name] = id.split('/');
  return JSON.stringify({ apiVersion, kind, metadata: { name, namespace }, ...body });
};
const container = (name: string) => ({
  spec: { template: { spec: { containers: [{ name, resources: RESOURCES }] } } },
});
const patched = withModules(
  { monitoring: { type: 'prometheus' }, logging: { type: 'loki' } },
  {
    customPatches: {
      patchesStrategicMerge: [
        patch('apps/v1', 'StatefulSet', 'logging/minio-logging', container('minio')),
        patch('apps/v1', 'Deployment', 'monitoring/prometheus-operator', container('prometheus-operator')),
        patch('apps/v1', 'DaemonSet', 'monitoring/x509-certificate-exporter-control-plane', { $patch: 'delete' }),
        patch('logging-extensions.banzaicloud.io/v1alpha1', 'HostTailer', 'logging/systemd-etcd', { $patch: 'delete' }),
        patch('monitoring.coreos.com/v1', 'Prometheus', 'monitoring/k8s', { spec: { replicas: 2 } }),
        patch('monitoring.coreos.com/v1', 'Alertmanager', 'monitoring/main', { spec: { replicas: 3 } }),
      ],
    },
  },
);

rendering("under patches that use KFD's names", patched, (rendered) => {
  test('each finds its object and container', () => {
    const names = (kind: string) =>
      rendered()
        .all(kind)
        .map(({ metadata }) => metadata.name);
    for (const name of ['minio-logging', 'prometheus-operator']) {
      expect(podOf(rendered(), name).containers.map(({ resources }: any) => resources)).toEqual([RESOURCES]);
    }
    expect(names('DaemonSet').sort()).toEqual(['node-exporter', 'x509-certificate-exporter-data-plane']);
    expect(names('HostTailer').sort()).toEqual(['audit', 'systemd-common']);
    expect(['Prometheus', 'Alertmanager'].map((kind) => rendered().all(kind)[0].spec.replicas)).toEqual([2, 3]);
  });

  test("MinIO's Job still runs our script", () => {
    expect(rendered().find('ConfigMap', 'minio-logging').data.initialize).toContain('mc ilm rule import store/errors');
  });
});

needs({ data: true }).test("our list of outputs is the CRD's", async () => {
  const { schema } = (await realCrd('logging.banzaicloud.io/Output')).spec.versions.find(
    ({ name }: any) => name === 'v1beta1',
  );
  const { loggingRef: _, ...outputs } = schema.openAPIV3Schema.properties.spec.properties;
  expect(OUTPUT_PLUGINS).toEqual(Object.keys(outputs));
});
