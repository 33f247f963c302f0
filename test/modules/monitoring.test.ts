import { Testing } from 'cdk8s';
import { MonitoringModule } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { CLOSED_CLUSTERS } from '../support/closed-clusters';
import { INFRA, INGRESS, onS3, SSO, withModules } from '../support/observability';
import { refusal } from '../support/output';

const STACK = 'kube-prometheus-stack';
const monitoring = (config: object, more = {}) => withModules({ monitoring: { type: 'prometheus', ...config } }, more);
const prometheusSpec = (config: object, more = {}) =>
  monitoring(config, more).valuesOf(STACK).prometheus.prometheusSpec;
const releases = (config: object, more = {}) =>
  monitoring(config, more)
    .inventory.releases.map(({ name }) => name)
    .sort();

describe('dashboards', () => {
  const dashboards = (props: any) =>
    synthCluster(props)
      .all('ConfigMap')
      .filter(({ metadata }) => metadata.labels?.['grafana-sighup-dashboard'])
      .map(({ data }: any) => ({ file: Object.keys(data)[0], ...JSON.parse(Object.values<string>(data)[0]) }));
  const [stores, others, agent] = Object.values(CLOSED_CLUSTERS);

  test('come with each component, under names that do not clash in Grafana', () => {
    const all = dashboards(stores);
    expect(
      all
        .map(({ uid }) => uid.replace('flotilla-', ''))
        .sort()
        .join(' '),
    ).toBe(
      'blackbox-exporter cert-manager dex flux haproxy-ingress kyverno logging-operator loki mimir minio minio-logging minio-monitoring minio-tracing pomerium tempo velero',
    );
    for (const key of ['file', 'title']) expect(new Set(all.map((one) => one[key])).size).toBe(all.length);
    expect(dashboards(others).map(({ title }) => title)).toEqual(
      expect.arrayContaining(['Ingress: nginx', 'Policy: Gatekeeper']),
    );
  });

  test('are not made where there is no Grafana', () => expect(dashboards(agent)).toEqual([]));
});

describe('types', () => {
  const shared = ['blackbox-exporter', STACK, 'prometheus-operator-crds', 'x509-certificate-exporter'];

  test.each([
    ['none', []],
    ['prometheusAgent', shared],
    ['prometheus', [...shared, 'prometheus-adapter']],
    ['mimir', [...shared, 'prometheus-adapter', 'mimir-distributed', 'minio-monitoring']],
  ])('%s installs its releases', (type, expected) => {
    expect(releases({ type })).toEqual(expected.toSorted());
  });

  test('blocks of other types change nothing, even when they are wrong', () => {
    const leftovers = {
      prometheusAgent: { remoteWrite: [{}] },
      mimir: { backend: 'externalEndpoint' },
      minio: { rootUser: { username: 'a', password: 'b' } },
    };
    const cluster = monitoring(leftovers);
    expect(cluster.treeText).toBe(monitoring({}).treeText);
    expect(cluster.diagnostics).toEqual([]);
  });

  test('an agent reads its own block, and has no UI, volume or Secret', () => {
    const remoteWrite = [{ url: 'https://metrics.example.com/push' }];
    const cluster = monitoring(
      {
        type: 'prometheusAgent',
        prometheusAgent: { remoteWrite },
        prometheus: { remoteWrite: [{ url: 'https://other.example.com' }] },
      },
      { services: { ingress: INGRESS } },
    );
    expect(cluster.valuesOf(STACK).prometheus.prometheusSpec.remoteWrite).toEqual(remoteWrite);
    expect(cluster.all('Ingress')).toEqual([]);
    expect(cluster.secretNames).toEqual([]);
    expect(cluster.inventory.units.filter((unit) => unit.holdsData)).toEqual([]);
  });

  test('an agent with nowhere to write warns', () => {
    expect(monitoring({ type: 'prometheusAgent' }).warned).toEqual([
      expect.stringContaining('prometheusAgent.remoteWrite: is empty'),
    ]);
  });

  test("other modules' monitors wait for the CRDs, and not for Prometheus", () => {
    const cluster = withModules({ monitoring: { type: 'prometheus' }, tracing: { type: 'tempo' } });
    expect(cluster.unit('tempo-monitors').dependsOn).toEqual(['namespaces', 'prometheus-operator-crds']);
  });

  test('works alone in a stock chart', () => {
    const chart = Testing.chart();
    new MonitoringModule(chart, 'monitoring', { type: 'prometheus', units: ['prometheus-operator-crds'] });
    expect(Testing.synth(chart).map(({ kind }) => kind)).toEqual(['HelmRepository', 'HelmRelease']);
  });
});

describe('Prometheus', () => {
  test('resources merge key by key', () => {
    expect(prometheusSpec({ prometheus: { resources: { requests: { cpu: '10m' } } } }).resources).toEqual({
      requests: { cpu: '10m', memory: '400Mi' },
      limits: { cpu: '2000m', memory: '6Gi' },
    });
  });

  test('a default never puts a request above its limit', () => {
    const resources = { requests: { memory: '8Gi' }, limits: { cpu: '0.2' } };
    expect(prometheusSpec({ prometheus: { resources } }).resources).toEqual({
      requests: { cpu: '0.2', memory: '8Gi' },
      limits: { cpu: '0.2', memory: '8Gi' },
    });
  });

  test.each([
    [undefined, '120GB'],
    ['1Ti', '120GB'],
    ['10Gi', '8GB'],
    ['10G', '7629MB'],
  ])('on a volume of %s it keeps at most %s', (storageSize, retentionSize) => {
    expect(prometheusSpec({ prometheus: { storageSize } }).retentionSize).toBe(retentionSize);
  });

  test('a retention size that fills the volume warns', () => {
    const warned = (retentionSize: string) => monitoring({ prometheus: { storageSize: '10Gi', retentionSize } }).warned;
    expect(warned('10GB')).toEqual([expect.stringContaining('can fill up')]);
    expect(warned('9GiB')).toEqual([]);
  });

  test("a user's remote write adds to the write to Mimir", () => {
    const { remoteWrite } = prometheusSpec({
      type: 'mimir',
      prometheus: { remoteWrite: [{ url: 'https://a.example.com' }] },
    });
    expect(remoteWrite.map(({ url }: any) => url)).toEqual([
      'http://mimir-distributed-gateway.monitoring.svc/api/v1/push',
      'https://a.example.com',
    ]);
  });

  test('an inline token moves into a Secret, and named Secrets are listed', () => {
    const cluster = monitoring({
      prometheus: {
        remoteWrite: [
          { url: 'https://a.example.com', bearerToken: 'the-token' },
          {
            url: 'https://b.example.com',
            basicAuth: { username: { name: 'login', key: 'user' }, password: { name: 'login', key: 'pw' } },
            tlsConfig: { ca: { configMap: { name: 'authority', key: 'ca.crt' } } },
          },
        ],
      },
    });
    expect(cluster.treeText).not.toContain('the-token');
    const { credentials } = cluster.valuesOf(STACK).prometheus.prometheusSpec.remoteWrite[0].authorization;
    expect(cluster.literal(credentials.name, credentials.key)).toBe('the-token');
    expect(cluster.secretNames).toEqual(['monitoring/grafana-admin', 'monitoring/login', 'monitoring/remote-write-0']);
    expect(cluster.inventory.secrets[1]?.keys).toEqual(['pw', 'user']);
  });

  test.each([
    [{ prometheus: { remoteWrite: [{}] } }, 'prometheus.remoteWrite[0].url: is required'],
    [{ prometheus: { remoteWrite: [{ url: 'https://me:hunter2@a.example.com' }] } }, 'holds a password'],
    [{ prometheus: { retentionSize: '120Gi' } }, 'prometheus.retentionSize: must be a size that ends in B'],
    [{ prometheus: { retentionTime: '1.5d' } }, 'prometheus.retentionTime: must be a duration'],
    [
      { prometheus: { resources: { requests: { cpu: '2' }, limits: { cpu: '1500m' } } } },
      'requests.cpu: must not be above',
    ],
    [{ type: 'mimir', mimir: { backend: 'externalEndpoint' } }, 'mimir.externalEndpoint: is required'],
  ])('refuses %j', (config, message) => {
    const said = refusal(() => monitoring(config));
    expect(said).toContain(message);
    expect(said).not.toContain('hunter2');
  });
});

describe('placement', () => {
  test('a package wins over the module, and the module over the cluster', () => {
    const pool = (name: string) => ({ nodeSelector: { pool: name } });
    const cluster = monitoring(
      {
        type: 'mimir',
        overrides: pool('module'),
        grafana: { overrides: pool('grafana') },
        mimir: { overrides: pool('mimir') },
        minio: { overrides: pool('minio') },
      },
      { common: INFRA },
    );
    const stack = cluster.valuesOf(STACK);
    const placed = [
      stack.prometheusOperator,
      stack.grafana,
      cluster.valuesOf('mimir-distributed').ingester,
      cluster.valuesOf('minio-monitoring').postJob,
    ];
    expect(placed.map(({ nodeSelector }) => nodeSelector.pool)).toEqual(['module', 'grafana', 'mimir', 'minio']);
    for (const { tolerations } of placed) expect(tolerations).toEqual(INFRA.tolerations);
  });
});

describe('Alertmanager', () => {
  const receivers = (alertmanager: object) =>
    monitoring({ alertmanager })
      .valuesOf(STACK)
      .alertmanager.config.receivers.map(({ name }: any) => name);
  const slackWebhookUrl = 'https://hooks.example.com/T0/B0/secret';

  test('has a route only for a URL that is given', () => {
    expect(receivers({ slackWebhookUrl: '', deadManSwitchWebhookUrl: '' })).toEqual(['null']);
    expect(receivers({ slackWebhookUrl })).toEqual(['null', 'slack']);
    expect(receivers({ deadManSwitchWebhookUrl: { name: 'own' } })).toEqual(['null', 'deadmanswitch']);
  });

  test('keeps a URL out of the tree, and reads it from the mounted Secret', () => {
    const cluster = monitoring({
      alertmanager: { slackWebhookUrl, deadManSwitchWebhookUrl: { name: 'own', keys: { url: 'ping' } } },
    });
    const { config, alertmanagerSpec } = cluster.valuesOf(STACK).alertmanager;
    expect(cluster.treeText).not.toContain('hooks.example.com');
    expect(cluster.literal('slack-webhook', 'url')).toBe(slackWebhookUrl);
    expect(alertmanagerSpec.secrets).toEqual(['own', 'slack-webhook']);
    expect(config.receivers[1].webhook_configs[0].url_file).toBe('/etc/alertmanager/secrets/own/ping');
  });

  test('says that a URL is unused without the default routes', () => {
    const cluster = monitoring({ alertmanager: { slackWebhookUrl, installDefaultRules: false } });
    expect(cluster.warned).toEqual([expect.stringContaining('slackWebhookUrl: has no effect')]);
    expect(cluster.secretNames).toEqual(['monitoring/grafana-admin']);
  });
});

describe('UIs', () => {
  const access = (config: object, auth: object) =>
    Object.fromEntries(
      monitoring(config, { services: { ingress: INGRESS, auth } }).inventory.endpoints.map((one) => [
        one.name,
        one.access,
      ]),
    );

  test('each follows its own disableAuth', () => {
    const config = {
      type: 'mimir',
      grafana: { basicAuthIngress: true },
      overrides: { ingresses: { alertmanager: { disableAuth: true } } },
    };
    expect(access(config, { type: 'basicAuth' })).toEqual({
      alertmanager: 'open',
      grafana: 'basicAuth',
      'grafana-basic-auth': 'own-login',
      'minio-monitoring': 'basicAuth',
      prometheus: 'basicAuth',
    });
  });

  test('a host override reaches the program', () => {
    const ingresses = {
      prometheus: { host: 'p.example.com' },
      alertmanager: { host: 'a.example.com' },
      grafana: { host: 'g.example.com' },
    };
    const values = monitoring({ overrides: { ingresses } }, { services: { ingress: INGRESS, auth: SSO } }).valuesOf(
      STACK,
    );
    const ini = values.grafana['grafana.ini'];
    expect(values.prometheus.prometheusSpec.externalUrl).toBe('https://p.example.com');
    expect(values.alertmanager.alertmanagerSpec.externalUrl).toBe('https://a.example.com');
    expect(ini.server.root_url).toBe('https://g.example.com');
    expect(ini.auth.signout_redirect_url).toBe('https://g.example.com/.pomerium/sign_out');
    expect(JSON.parse(ini['auth.jwt'].expect_claims)).toEqual({ aud: 'g.example.com' });
  });

  test('a misspelt ingress key warns', () => {
    expect(monitoring({ overrides: { ingresses: { grafna: {} } } }).warnings[0]?.fix).toBe('did you mean "grafana"?');
  });

  test('a role expression without SSO warns', () => {
    const cluster = monitoring({ grafana: { usersRoleAttributePath: "'Admin'" } }, { services: { ingress: INGRESS } });
    expect(cluster.warned).toEqual([expect.stringContaining('has no effect unless Grafana is behind SSO')]);
    expect(cluster.valuesOf(STACK).grafana['grafana.ini']['auth.jwt']).toBeUndefined();
  });

  test("Grafana's password is never invented", () => {
    const cluster = monitoring({});
    expect(cluster.model.literalSecrets).toEqual([]);
    expect(cluster.inventory.secrets).toMatchObject([
      { name: 'grafana-admin', generate: { 'admin-password': 'alphanumeric' } },
    ]);
    expect(monitoring({ grafana: { adminUser: { password: 'given' } } }).literal('grafana-admin', 'admin-user')).toBe(
      'admin',
    );
  });
});

describe('data sources', () => {
  const sources = (modules: object, more = {}): any[] =>
    withModules({ monitoring: { type: 'prometheus' }, ...modules }, more).valuesOf(STACK).grafana
      .additionalDataSources ?? [];

  test('exist only for stores that do', () => {
    expect(
      sources({ logging: { type: 'opensearch', opensearch: { type: 'single' } }, tracing: { type: 'none' } }),
    ).toEqual([]);
    expect(sources({ monitoring: { type: 'mimir', mimir: onS3('metrics') } }).map(({ uid }) => uid)).toEqual(['mimir']);
    expect(sources({}, { services: { logs: { lokiUrl: 'https://loki.example.com' } } })).toEqual([
      { name: 'Loki', uid: 'loki', type: 'loki', access: 'proxy', url: 'https://loki.example.com' },
    ]);
  });

  test('link logs and traces both ways', () => {
    const [loki, tempo] = sources({ logging: { type: 'loki' }, tracing: { type: 'tempo' } });
    const [link] = loki.jsonData.derivedFields;
    expect([link.datasourceUid, tempo.jsonData.tracesToLogsV2.datasourceUid]).toEqual([tempo.uid, loki.uid]);
    const id = '0af7651916cd43dd8448eb211c80319c';
    for (const line of [
      `traceID=${id} ok`,
      `{"trace_id":"${id}"}`,
      `{"traceId": "${id}"}`,
      JSON.stringify({ message: `trace_id="${id}"` }),
    ]) {
      expect(new RegExp(link.matcherRegex).exec(line)?.[1]).toBe(id);
    }
  });
});

describe('the adapter', () => {
  const apis = (prometheusAdapter: object, more = {}) =>
    monitoring({ prometheusAdapter }, more).inventory.units.find(({ name }) => name === 'prometheus-adapter')?.provides;

  test('serves the APIs that are asked for', () => {
    expect(apis({})).toEqual(['custom.metrics.k8s.io', 'external.metrics.k8s.io', 'metrics.k8s.io']);
    expect(apis({ installEnhancedHPAMetrics: false })).toEqual(['metrics.k8s.io']);
    expect(releases({ prometheusAdapter: { installEnhancedHPAMetrics: false, resourceMetrics: false } })).not.toContain(
      'prometheus-adapter',
    );
  });

  test("leaves metrics-server's API alone where the cluster has it", () => {
    expect(apis({}, { apis: ['metrics.k8s.io'] })).not.toContain('metrics.k8s.io');
  });
});
