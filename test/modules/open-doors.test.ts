import { parse } from 'yaml';
import { Unit } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { ingress, sso } from '../support/edge';
import { refusal } from '../support/output';
import { fleetWith, METRIC } from '../support/plugins';

const NGINX = { haproxy: undefined, nginx: { type: 'single' } } as const;
const BOTH = { nginx: { type: 'single' } } as const;
const BYOIC = {
  haproxy: undefined,
  nginx: { type: 'none', tls: { provider: 'none' } },
  byoic: { enabled: true, ingressClass: 'traefik' },
};
const UIS = ['alertmanager', 'directory', 'grafana', 'prometheus'];

const synth = (fields = {}, modules = {}, more = {}) =>
  synthCluster({ modules: { ingress: ingress(fields), monitoring: { type: 'prometheus' }, ...modules }, ...more });
const access = (cluster) => Object.fromEntries(cluster.inventory.endpoints.map((one) => [one.name, one.access]));
const all = (kind: string) => Object.fromEntries(UIS.map((name) => [name, kind]));
const patched = (...patches) => ({ customPatches: { patches } });
const jsonPatch = (target, op, path, value?) => ({ target, patch: JSON.stringify([{ op, path, value }]) });
const stack = (values) => ({ monitoring: { type: 'prometheus', kubePrometheusStack: { values } } });

describe('with no auth block', () => {
  test.each([
    ['HAProxy', {}, 'basic-auth-users'],
    ['nginx', NGINX, 'basic-auth'],
  ])('every UI behind %s has basic auth', (_, fields, name) => {
    const cluster = synth(fields);
    expect(access(cluster)).toEqual(all('basicAuth'));
    expect(cluster.inventory.secrets).toContainEqual(expect.objectContaining({ namespace: 'monitoring', name }));
    expect(cluster.files).toEqual(synth(fields, { auth: { provider: { type: 'basicAuth' } } }).files);
    expect(cluster.warnings).toEqual([]);
  });

  test('no UI is published on a controller that we do not know, and synth says why', () => {
    const cluster = synth(BYOIC);
    expect(cluster.all('Ingress')).toEqual([]);
    expect(access(cluster)).toEqual(all('cluster'));
    expect(cluster.warnings[0].message).toMatch(/cannot be enforced .* "traefik".* not published/);
  });

  test('a written none publishes them there, open', () => {
    expect(access(synth(BYOIC, { auth: { provider: { type: 'none' } } }))).toEqual(all('open'));
  });
});

describe('single sign-on', () => {
  const withConnector = (type: string, config: object, pomerium?: object) => {
    const connector = { type, id: 'idp', name: 'IdP', config: { clientSecret: { name: 'idp' }, ...config } };
    return synth({}, { auth: sso({ dex: { connectors: [connector] }, pomerium }) });
  };
  const policies = (cluster) =>
    parse(cluster.find('ConfigMap', 'pomerium-policy').data['policy.yml']).routes.map(({ policy }) => policy);
  const NOBODY = [{ deny: { or: [{ accept: true }] } }];
  const SIGNED_IN = [{ allow: { and: [{ authenticated_user: true }] } }];
  const STAFF = [{ allow: { and: [{ domain: { is: 'example.com' } }] } }];

  test.each([
    ['github', {}],
    ['github', { orgs: [] }],
    ['gitlab', { baseURL: 'https://gitlab.com/' }],
    ['google', { groups: ['ops@example.com'] }],
    ['microsoft', { tenant: 'common', groups: ['ops'] }],
    ['bitbucket-cloud', {}],
    ['linkedin', {}],
    ['oidc', { issuer: 'https://accounts.google.com' }],
  ])('through %s with %j lets nobody in, and says how to choose who may', (type, config) => {
    const cluster = withConnector(type, config);
    expect(policies(cluster)).toEqual(UIS.map(() => NOBODY));
    expect(cluster.warnings).toMatchObject([
      { field: 'modules.auth.dex.connectors', fix: expect.stringContaining('pomerium.defaultPolicy') },
    ]);
  });

  test.each([
    ['github', { orgs: [{ name: 'acme' }] }],
    ['github', { hostName: 'git.example.com' }],
    ['gitlab', { groups: ['acme'] }],
    ['gitlab', { baseURL: 'https://git.example.com' }],
    ['google', { hostedDomains: ['example.com'] }],
    ['microsoft', { tenant: 'acme.onmicrosoft.com' }],
    ['bitbucket-cloud', { teams: ['acme'] }],
    ['oidc', { issuer: 'https://id.example.com' }],
  ])('through %s with %j lets in whoever signs in', (type, config) => {
    const cluster = withConnector(type, config);
    expect([policies(cluster), cluster.warnings]).toEqual([UIS.map(() => SIGNED_IN), []]);
  });

  test('a policy says who may: for one UI, or for all', () => {
    const one = withConnector('github', {}, { defaultRoutesPolicy: { monitoringPrometheus: STAFF } });
    expect(policies(one)).toEqual([NOBODY, NOBODY, NOBODY, STAFF]);
    const every = withConnector('github', {}, { defaultPolicy: STAFF });
    expect([policies(every), every.warnings, access(every).grafana]).toEqual([UIS.map(() => STAFF), [], 'sso']);
  });

  test('a policy that takes every account of a public provider shows as open', () => {
    expect(access(withConnector('github', {}, { defaultPolicy: SIGNED_IN }))).toMatchObject(all('open'));
  });

  test('a route or patch that needs no login shows as open', () => {
    const route = {
      from: 'https://metrics.example.com',
      to: 'http://kube-prometheus-stack-prometheus.monitoring:9090',
      allow_public_unauthenticated_access: true,
    };
    const opened = { prometheus: 'open', grafana: 'sso' };
    expect(access(synth({}, { auth: sso({ pomerium: { routes: [route] } }) }))).toMatchObject(opened);
    const target = { kind: 'ConfigMap', name: 'pomerium-policy' };
    const patch = jsonPatch(target, 'replace', '/data/policy.yml', JSON.stringify({ routes: [route] }));
    expect(access(synth({}, { auth: sso() }, patched(patch)))).toMatchObject(opened);
  });
});

describe('a patch or value that takes a login away', () => {
  const INGRESSES = { kind: 'Ingress' };
  const ONE = { kind: 'Ingress', name: 'prometheus' };
  const BACKEND = '/spec/rules/0/http/paths/0/backend/service';
  const PROMETHEUS = { name: 'kube-prometheus-stack-prometheus', port: { number: 9090 } };
  const annotation = (name: string) => `/metadata/annotations/nginx.ingress.kubernetes.io~1${name}`;
  const nginxWith = (controller) => ({ haproxy: undefined, nginx: { type: 'single', values: { controller } } });

  test.each([
    ['class "haproxy"', BOTH, [jsonPatch(INGRESSES, 'replace', '/spec/ingressClassName', 'haproxy')]],
    ['no class', BOTH, [jsonPatch(ONE, 'remove', '/spec/ingressClassName')]],
    ['lost the auth annotations', NGINX, [jsonPatch(ONE, 'remove', annotation('auth-type'))]],
    ['satisfy: any', NGINX, [jsonPatch(ONE, 'add', annotation('satisfy'), 'any')]],
    ['no-auth-locations', nginxWith({ config: { 'no-auth-locations': '/' } }), []],
    ['another prefix', nginxWith({ extraArgs: { 'annotations-prefix': 'example.com' } }), []],
    ['through Service prometheus-login', {}, [jsonPatch(ONE, 'replace', BACKEND, PROMETHEUS)]],
    [
      'no longer leads to the login proxy',
      {},
      [jsonPatch({ kind: 'Service', name: 'prometheus-login' }, 'replace', '/spec/selector', { app: 'prometheus' })],
    ],
    [
      'the command of Deployment',
      {},
      [
        jsonPatch(
          { kind: 'Deployment', name: 'prometheus-login' },
          'remove',
          '/spec/template/spec/containers/0/command',
        ),
      ],
    ],
  ])('is an error: %s', (reason, fields, patches) => {
    expect(refusal(() => synth(fields, {}, patched(...patches)))).toMatch(
      new RegExp(`the UI prometheus would be served with no login, because .*${reason}`),
    );
  });

  test('is no error where the login goes along: from HAProxy to nginx', () => {
    const fields = { ...BOTH, infrastructureIngressController: 'haproxy' };
    const patch = jsonPatch(INGRESSES, 'replace', '/spec/ingressClassName', 'nginx');
    expect(access(synth(fields, {}, patched(patch)))).toEqual(all('basicAuth'));
  });

  test.each([
    ['prometheus.service', { prometheus: { service: { type: 'LoadBalancer' } } }],
    ['alertmanager.ingress', { alertmanager: { ingress: { enabled: true } } }],
    [
      'grafana.service',
      { grafana: { service: { type: 'NodePort' }, 'grafana.ini': { 'auth.anonymous': { enabled: true } } } },
    ],
  ])('shows as open: %s', (path, values) => {
    expect(access(synth({}, stack(values)))[`kube-prometheus-stack ${path}`]).toBe('open');
  });

  test("Grafana's load balancer has Grafana's own login", () => {
    const cluster = synth({}, stack({ grafana: { service: { type: 'LoadBalancer' } } }));
    expect(access(cluster)['kube-prometheus-stack grafana.service']).toBe('own-login');
  });

  test("a patch that makes a chart's Service a node port shows as open", () => {
    const patch = jsonPatch({ kind: 'Service', name: 'prometheus-k8s' }, 'add', '/spec/type', 'NodePort');
    expect(access(synth({}, {}, patched(patch)))).toMatchObject({
      'kube-prometheus-stack Service kube-prometheus-stack-prometheus': 'open',
    });
  });
});

describe("an Ingress of the user's", () => {
  const withIngress = (ingressClassName: string, annotations: object, service = 'shop') =>
    synthCluster({ modules: { ingress: ingress(BOTH), monitoring: { type: 'prometheus' } } }, (chart) =>
      new Unit(chart, 'shop').add({
        apiVersion: 'networking.k8s.io/v1',
        kind: 'Ingress',
        metadata: { name: 'shop', namespace: 'monitoring', annotations },
        spec: { ingressClassName, defaultBackend: { service: { name: service, port: { number: 80 } } } },
      } as never),
    );
  const FOR_NGINX = { 'nginx.ingress.kubernetes.io/auth-url': 'https://auth.example.com' };
  const FOR_HAPROXY = { 'haproxy.org/auth-type': 'basic-auth' };

  test('shows as open if it leads past the login of a UI', () => {
    const name = 'Ingress monitoring/shop';
    expect(access(withIngress('nginx', {}, 'kube-prometheus-stack-prometheus'))[name]).toBe('open');
    expect(access(withIngress('nginx', FOR_NGINX, 'kube-prometheus-stack-prometheus'))[name]).toBeUndefined();
  });

  test.each([
    ['haproxy', FOR_NGINX],
    ['nginx', FOR_HAPROXY],
  ])("is an error on class %s if it asks for a login in the other controller's words", (name, annotations) => {
    expect(refusal(() => withIngress(name, annotations))).toContain(
      'Ingress monitoring/shop would be served with no login',
    );
    expect(withIngress(name, { ...FOR_NGINX, ...FOR_HAPROXY }).find('Ingress', 'shop')).toBeDefined();
  });
});

const metricFleet = (more = {}) =>
  fleetWith({ metric: { ...METRIC, sidecarAddresses: { a: 'a.example.com', b: 'b.example.com' }, ...more } });

describe("the metric plugin's sidecar", () => {
  const SIDECAR = 'prometheus prometheus.thanosServiceExternal';
  const withSpec = (prometheusSpec: object) =>
    metricFleet({ prometheus: { extraArgs: { prometheus: { prometheusSpec } } } });

  test("asks for a client certificate, which the hub has, and keeps the user's volumes", () => {
    const { a, hub } = withSpec({ volumes: [{ name: 'mine', emptyDir: {} }] });
    const { prometheusSpec }: any = a.values('prometheus').prometheus;
    expect(prometheusSpec.volumes.map(({ name }) => name)).toEqual(['mine', 'thanos-mutual-tls']);
    expect(access(a)[SIDECAR]).toBe('own-login');
    expect((hub.values('thanos') as any).query.extraArgs).toContain('--grpc-client-tls-secure');
    for (const { inventory } of [a, hub]) {
      expect(inventory.secrets).toContainEqual(expect.objectContaining({ shared: 'thanos-mutual-tls' }));
    }
  });

  test('is listed as open where the prop or a value takes that away', () => {
    const fleets = [metricFleet({ sidecarAuth: 'none' }), withSpec({ thanos: { grpcServerTlsConfig: null } })];
    expect(fleets.map(({ a }) => access(a)[SIDECAR])).toEqual(['open', 'open']);
  });
});

describe("the sidecar of Kurator's chart", () => {
  const fleet = (more = {}) => metricFleet({ kuratorVersions: true, ...more });
  const SIDECAR = 'prometheus prometheus.thanos.service';
  const clientCa = expect.stringMatching(/^--grpc-server-tls-client-ca=./);

  test('asks for a client certificate, which the hub has', () => {
    const { a, hub } = fleet({
      prometheus: { extraArgs: { prometheus: { thanos: { extraArgs: ['--log.level=warn'] } } } },
    });
    const { thanos }: any = a.values('prometheus').prometheus;
    expect(thanos.extraArgs).toEqual(expect.arrayContaining(['--log.level=warn', clientCa]));
    expect(access(a)[SIDECAR]).toBe('own-login');
    expect(hub.values('thanos')).toMatchObject({ query: { grpc: { client: { tls: { enabled: true } } } } });
    for (const { inventory } of [a, hub]) {
      expect(inventory.secrets).toContainEqual(expect.objectContaining({ shared: 'thanos-mutual-tls' }));
    }
  });

  test('is open where the user wrote so, and listed as such', () => {
    const { a } = fleet({ sidecarAuth: 'none' });
    expect(a.values('prometheus')).not.toHaveProperty('prometheus.thanos.extraArgs');
    expect(access(a)[SIDECAR]).toBe('open');
  });
});

describe('what has no login and can destroy', () => {
  const props = (common = {}) =>
    ({
      common,
      modules: { ingress: ingress(), logging: { type: 'opensearch', opensearch: { type: 'single' } } },
      plugins: { flagger: { trafficRoutingProvider: 'istio', publicTestloader: true } },
    }) as const;
  const callers = (cluster) =>
    Object.fromEntries(
      cluster
        .all('NetworkPolicy')
        .map(({ metadata, spec }) => [
          metadata.name,
          spec.ingress?.flatMap(({ from = ['anywhere'] }) =>
            from.map((peer) => Object.values(peer.podSelector?.matchLabels ?? { peer })[0]),
          ),
        ]),
    );

  test('is closed to other pods by default, and its way out is not', () => {
    const cluster = synthCluster(props());
    expect(callers(cluster)).toEqual({
      'flotilla-flagger-loadtester': ['flagger', 'flagger-prometheus'],
      'flotilla-opensearch': ['opensearch', 'opensearch-dashboards', 'fluentd', 'opensearch-retention'],
      'flotilla-opensearch-dashboards': ['index-patterns-cronjob', 'opensearch-dashboards-login'],
    });
    for (const { spec } of cluster.all('NetworkPolicy')) expect(spec).toMatchObject({ policyTypes: ['Ingress'] });
  });

  test('is opened to the clients that the user names, or to all by a written false', () => {
    const clients = [{ namespace: 'shop', labels: { app: 'search' }, services: ['opensearch-cluster-master.logging'] }];
    expect(callers(synthCluster(props({ networkPolicies: { clients } })))['flotilla-opensearch']).toContain('search');
    expect(synthCluster(props({ networkPoliciesEnabled: false })).all('NetworkPolicy')).toEqual([]);
  });

  test("with network policies the load tester is closed, and the mesh's namespace is not", () => {
    const policies = synthCluster(props({ networkPoliciesEnabled: true })).all('NetworkPolicy');
    const names = policies
      .filter(({ metadata }) => metadata.namespace === 'istio-system')
      .map((one) => one.metadata.name);
    expect(names).toEqual(['flotilla-flagger-loadtester']);
  });

  test('Loki has no API that deletes logs', () => {
    const values = synthCluster({ modules: { logging: { type: 'loki' } } }).values('loki-distributed');
    expect(values).toMatchObject({ loki: { limits_config: { deletion_mode: 'disabled' } } });
  });

  test("Whisker behind the user's own nginx is not opened to every pod", () => {
    const byoic = { enabled: true, ingressClass: 'edge', controller: 'nginx' };
    const [policy] = synth({ haproxy: undefined, byoic }, { networking: { type: 'calico' } }).unit(
      'whisker-access',
    ).objects;
    expect(policy.spec).toMatchObject({ ingress: [{ source: { selector: expect.stringContaining('nginx') } }] });
  });
});
