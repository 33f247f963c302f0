/** What an application logs; the fields that OpenSearch gets under `app`; and those that Loki gets in place of the line. */
export type Line = readonly [line: string, app?: object, fields?: object];

const manyKeys = Object.fromEntries(Array.from({ length: 6000 }, (_, index) => [`k${index}`, 'v']));
const text = (map: object) => JSON.stringify(map);

/** In this order, each line of a pair once made OpenSearch refuse the other. */
export const LINES: readonly Line[] = [
  ['{"level":30}', { level: '30' }, { level: 30 }],
  ['{"level":"info"}', { level: 'info' }, { level: 'info' }],
  ['{"level":{"name":"warn"}}', { level_name: 'warn' }, { level: { name: 'warn' } }],
  ['{"message":{"a":1}}', { message_a: '1' }, { message: { a: 1 } }],
  ['plain text'],
  ['{"at":"2026-01-01"}', { at: '2026-01-01' }, { at: '2026-01-01' }],
  ['{"at":"noon"}', { at: 'noon' }, { at: 'noon' }],
  [
    '{"kubernetes":{"namespace_name":"other"}}',
    { kubernetes_namespace_name: 'other' },
    { app_kubernetes: { namespace_name: 'other' } },
  ],
  [
    '{"kubernetes.pod_name":"other","kubernetes_labels_app":"other"}',
    { kubernetes_pod_name: 'other', kubernetes_labels_app: 'other' },
    { 'app_kubernetes.pod_name': 'other', app_kubernetes_labels_app: 'other' },
  ],
  [
    '{"@timestamp":"1999-01-01T00:00:00Z","_id":"x","stream":"y","app_stream":"z"}',
    { '@timestamp': '1999-01-01T00:00:00Z', _id: 'x', stream: 'y', app_stream: 'z' },
    { 'app_@timestamp': '1999-01-01T00:00:00Z', app__id: 'x', app_stream: 'y', app_app_stream: 'z' },
  ],
  ['{"time":null}', undefined, { app_time: null }],
  ['{"time":"noon"}', { time: 'noon' }, { app_time: 'noon' }],
  ['[]'],
  ['[1,2,3]'],
  ['[{"a":1},{"a":2}]'],
  ['{}'],
  ['null'],
  ['42'],
  [''],
  ['{"a":1} and more'],
  ['{"cut":"of'],
  [
    '{"":1,".":2,"a..b":[3,"x",null,[{"c":true}]]}',
    { _: ['1', '2'], a__b: ['3', 'x'], a__b_c: 'true' },
    { '': 1, '.': 2, 'a..b': [3, 'x', null, [{ c: true }]] },
  ],
  ['{"n":123456789012345678901234567890}'],
  ['{"n":1e999}'],
  ['{"half":"\\udc00"}'],
  ['{"text":"grüß \\u0000 😀"}', { text: 'grüß \0 😀' }, { text: 'grüß \0 😀' }],
  [`${'{"a":'.repeat(30)}1${'}'.repeat(30)}`, { [Array(30).fill('a').join('_')]: '1' }, nested(30)],
  [`${'{"a":'.repeat(500)}1${'}'.repeat(500)}`],
  [text({ long: '😀'.repeat(10_000) }), { long: '😀'.repeat(4096) }, { long: '😀'.repeat(10_000) }],
  [text(manyKeys), manyKeys, manyKeys],
  ['{"after":"many keys"}', { after: 'many keys' }, { after: 'many keys' }],
  ['twice'],
  ['twice'],
];

function nested(depth: number): any {
  return depth === 0 ? 1 : { a: nested(depth - 1) };
}

export const SHOP = { namespace_name: 'shop', pod_name: 'web-0', container_name: 'web', host: 'node-1', labels: {} };

const controller = (namespace: string, name: string) => ({
  ...SHOP,
  namespace_name: namespace,
  labels: { 'app.kubernetes.io/name': name },
});
export const NGINX = controller('ingress-nginx', 'ingress-nginx');
export const HAPROXY = controller('ingress-haproxy', 'kubernetes-ingress');

export const NGINX_REQUEST =
  '10.0.0.7 - - [25/Dec/2026:10:00:00 +0000] "shop.example.com" "GET /a?b=c HTTP/2.0" 502 150 "-" "curl/8.5 (x)" 31 0.004 [shop-web-80] [] 10.1.0.5:80, 10.1.0.6:80 0, 0 0.001, 0.003 502, 502 9f8e';
export const NGINX_SCAN =
  '10.0.0.7 - - [25/Dec/2026:10:00:00 +0000] "made-up.example" "XYZ / HTTP/1.1" 404 146 "-" "-" 31 0.001 [upstream-default-backend] [] 127.0.0.1:8181 146 0.001 404 1a2b';
export const HAPROXY_REQUEST =
  '10.0.0.7:51234 [25/Dec/2026:10:00:00.123] https~ shop_svc_web_http/SRV_1 0/0/1/4/5 200 318 - - ---- 1/1/0/0/0 0/0 "POST /cart?a=b HTTP/1.1" "shop.example.com" "-" "curl \\"8\\"" 10.1.0.5:80 93 -';
