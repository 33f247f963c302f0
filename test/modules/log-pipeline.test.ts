import { quantityValue } from '../../lib/addon';
import { HAPROXY_REQUEST, NGINX_REQUEST } from '../support/log-lines';
import { BOTH_CONTROLLERS, DISCARD_ALL, withModules } from '../support/observability';
import { refusal } from '../support/output';

const logging = (config: object) =>
  withModules({ logging: { type: 'loki', ...config } }, { services: { ingress: BOTH_CONTROLLERS } });
const custom = (outputs: object) =>
  logging({ type: 'customOutputs', customOutputs: { ...DISCARD_ALL, ingressHaproxy: 'nullout: {}', ...outputs } });
const central = (more = {}) => logging({ loki: { central: { url: 'https://logs.example.com', ...more } } });
const outputsOf = (cluster: ReturnType<typeof logging>): any[] =>
  [...cluster.all('Output'), ...cluster.all('ClusterOutput')].map(({ spec }: any) => Object.values(spec)[0]);

describe('buffers', () => {
  const toHttp = Object.keys(DISCARD_ALL)
    .concat('ingressHaproxy')
    .map((key) => [key, 'http: {endpoint: "https://a.example.com"}']);

  test.each([
    ['Loki', () => logging({})],
    ['a central Loki', central],
    ['OpenSearch', () => logging({ type: 'opensearch', opensearch: { type: 'single' } })],
    ['custom outputs', () => custom(Object.fromEntries(toHttp))],
  ])('before %s they fit their volume together, and block when full', (_name, make) => {
    const cluster = make();
    const buffers = outputsOf(cluster).map(({ buffer }) => buffer);
    const { storage } = cluster.object('Logging', 'infra').spec.fluentd.bufferStorageVolume.pvc.spec.resources.requests;
    const total = buffers.reduce((sum, buffer) => sum + quantityValue(buffer.total_limit_size.replace('m', 'Mi')), 0);
    expect(total / quantityValue(storage)).toBeCloseTo(0.75, 1);
    expect(buffers.map((buffer) => buffer.overflow_action)).toEqual(Array(9).fill('block'));
  });

  test("an output's own settings win, and one in memory is left alone", () => {
    const own = { total_limit_size: '1g', overflow_action: 'drop_oldest_chunk' };
    const cluster = custom({ audit: { loki: { buffer: own } }, events: { loki: { buffer: { type: 'memory' } } } });
    expect(cluster.object('Output', 'audit').spec.loki.buffer).toEqual(own);
    expect(cluster.object('Output', 'events').spec.loki.buffer).toEqual({ type: 'memory' });
  });
});

describe('ingress logs', () => {
  const cluster = logging({});

  test.each([
    [
      'ingress-nginx',
      NGINX_REQUEST,
      {
        hostname: 'shop.example.com',
        method: 'GET',
        path: '/a?b=c',
        status: '502',
        request_time: '0.004',
        proxy_upstream_name: 'shop-web-80',
        upstream_addr: '10.1.0.5:80, 10.1.0.6:80',
        upstream_response_time: '0.001, 0.003',
        upstream_status: '502, 502',
        req_id: '9f8e',
      },
    ],
    ['ingress-nginx', NGINX_REQUEST.replace('"shop.example.com" ', ''), { hostname: undefined, status: '502' }],
    [
      'ingress-nginx',
      '10.0.0.7 - a b [25/Dec/2026:10:00:00 +0000] "_" "" 400 0 "-" "-" 0 0.000 [] [] - - - - 9f8e',
      { remote_user: 'a b', status: '400', upstream_addr: '-' },
    ],
    ['ingress-nginx', '2026/12/25 10:00:00 [error] 31#31: *1 connect() failed', { log_level: 'error' }],
    [
      'ingress-haproxy',
      HAPROXY_REQUEST,
      {
        client_ip: '10.0.0.7',
        hostname: 'shop.example.com',
        backend_name: 'shop_svc_web_http',
        server_addr: '10.1.0.5:80',
        http_user_agent: 'curl \\"8\\"',
        status: '200',
        response_time: '4',
        request_time_ms: '5',
      },
    ],
    ['ingress-haproxy', HAPROXY_REQUEST.replace(/ "shop.*/, ''), { hostname: undefined, method: 'POST' }],
  ])('the flow %s finds the fields of %s', (flow, line, fields) => {
    const { patterns } = cluster.object('Flow', flow).spec.filters.find(({ parser }: any) => parser).parser.parse;
    const found = patterns.map(({ expression }: any) => new RegExp(expression.slice(1, -1)).exec(line)).find(Boolean);
    expect({ ...found?.groups }).toMatchObject(fields);
  });
});

describe('a central Loki', () => {
  test("takes every flow and the errors under the cluster's name, and no store is installed", () => {
    const cluster = central();
    expect(outputsOf(cluster).map(({ url, extra_labels }) => [url, extra_labels.cluster])).toEqual(
      Array(9).fill(['https://logs.example.com', cluster.name]),
    );
    expect(cluster.unitNames).toEqual(['namespaces', 'logging-operator', 'logging-pipeline']);
    expect(cluster.warned).toEqual([]);
  });

  test('Grafana gets no data source for a Loki that is not there', () => {
    const text = (loki: object) =>
      withModules({ logging: { type: 'loki', loki }, monitoring: { type: 'prometheus' } }).treeText;
    expect(text({})).toContain('loki-distributed');
    expect(text({ central: { url: 'https://logs.example.com' } })).not.toContain('loki-distributed');
  });

  test('its login is one Secret, or none', () => {
    expect(central().secretNames).toEqual(['logging/central-loki']);
    const own = central({ credentials: { name: 'mine', keys: { password: 'token' } } });
    expect(
      own.object('Logging', 'infra').spec.fluentd.envVars.map(({ valueFrom }: any) => valueFrom.secretKeyRef),
    ).toEqual([
      { name: 'mine', key: 'username' },
      { name: 'mine', key: 'token' },
    ]);
    const open = central({ credentials: 'none', url: 'http://logs.example.com/' });
    expect([open.secretNames, open.warned]).toEqual([[], []]);
    expect(outputsOf(open)[0]).not.toHaveProperty('username');
    expect(central({ url: 'http://logs.example.com' }).warned).toEqual([expect.stringContaining('plain HTTP')]);
  });

  test.each([
    ['https://me:hunter2@logs.example.com', 'must not hold a login'],
    ['https://logs.example.com/?token=hunter2', 'and nothing else'],
    ['https://logs.example.com/#{hunter2}', 'and nothing else'],
    ['grpc://logs.example.com', 'must be an http or https address'],
    ['logs.example.com', 'a URL with a scheme'],
  ])('refuses %s', (url, message) => {
    const said = refusal(() => central({ url }));
    expect(said).toContain(message);
    expect(said).not.toContain('hunter2');
  });
});
