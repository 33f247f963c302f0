import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { HAPROXY, HAPROXY_REQUEST, LINES, NGINX, NGINX_REQUEST, SHOP } from '../../support/log-lines';
import { BOTH_CONTROLLERS, withModules } from '../../support/observability';
import { needs } from '../support';
import { until } from '../support/programs';
import { FLUENTD, Fluentd } from './fluentd';
import { OpenSearch } from './opensearch';

const cluster = withModules(
  { logging: { type: 'opensearch', opensearch: { type: 'single' } } },
  { services: { ingress: BOTH_CONTROLLERS } },
);
const sorted = (documents: readonly any[]) =>
  documents
    .map(({ message, app }) => ({ message, app }))
    .sort((a, b) => Number(a.message > b.message) - Number(a.message < b.message));
const EXPECTED = sorted(LINES.map(([message, app]) => ({ message, app })));

needs({ programs: ['opensearch', 'java', 'bash', 'curl'] }).describe('a real OpenSearch', () => {
  const store = new OpenSearch();
  beforeAll(() => store.start());
  afterEach(() => Promise.all([store.call('DELETE', '*'), store.call('DELETE', '_template/*')]));
  afterAll(() => store.stop());

  async function expectSearchable() {
    const find = async (query: object) => (await store.search('kubernetes-*', query)).map(({ message }) => message);
    expect(await find({ match: { 'app.level': '30' } })).toEqual(['{"level":30}']);
    expect(await find({ match: { 'app.level': 'info' } })).toEqual(['{"level":"info"}']);
    expect(await find({ match: { 'app.after': 'many keys' } })).toEqual(['{"after":"many keys"}']);
    expect(await find({ match: { message: 'plain' } })).toEqual(['plain text']);
    expect(await find({ match: { 'kubernetes.namespace_name': 'other' } })).toEqual([]);
  }

  test("after the retention job has run, it takes every line in Fluentd's form, and is healthy", async () => {
    await store.call('PUT', 'kubernetes-2020.01.01');
    const [{ command, env }] = cluster.object('CronJob', 'opensearch-retention').spec.jobTemplate.spec.template.spec
      .containers;
    const settings = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    await promisify(execFile)(command[0], command.slice(1), {
      env: { PATH: process.env.PATH, ...settings, OPENSEARCH: `http://127.0.0.1:${store.port}` },
    });
    const documents = LINES.map(([message, app], index) => ({
      message,
      app,
      kubernetes: { ...SHOP, labels: { version: index === 0 ? '2026-01-01' : 'v2' } },
    }));
    const bulk = documents.map((document) => `{"index":{}}\n${JSON.stringify(document)}\n`).join('');
    const { items } = await store.call('POST', 'kubernetes-2999.01.01/_bulk', bulk);
    expect(items.flatMap(({ index }) => index.error ?? [])).toEqual([]);
    await expectSearchable();
    expect(await store.call('GET', '_cat/indices/kubernetes-*?format=json&h=index,health')).toEqual([
      { index: 'kubernetes-2999.01.01', health: 'green' },
    ]);
  });

  needs({ programs: FLUENTD }).describe('behind the real Fluentd', () => {
    let fluentd: Fluentd;
    beforeEach(() => {
      fluentd = new Fluentd();
    });
    afterEach(() => fluentd.stop());
    const flushed = () => until('the buffers', () => fluentd.bufferedBytes === 0, 90_000);

    test('every line is stored once, under its own pod and day, and can be searched', async () => {
      await fluentd.start(cluster, store.port);
      await fluentd.send(
        SHOP,
        LINES.map(([line]) => line),
      );
      await fluentd.send({ ...SHOP, namespace_name: 'kube-system' }, [Buffer.from('caf\xe9', 'latin1')]);
      await fluentd.send(NGINX, [NGINX_REQUEST, 'no request', Buffer.from('caf\xe9', 'latin1')]);
      await fluentd.send(HAPROXY, [HAPROXY_REQUEST]);
      await flushed();
      expect(fluentd.errors).toEqual([]);
      const stored = await store.search('kubernetes-*');
      expect(sorted(stored)).toEqual(EXPECTED);
      for (const { kubernetes, stream, time, '@timestamp': timestamp } of stored)
        expect([kubernetes, stream, timestamp.slice(0, 10)]).toEqual([SHOP, 'stdout', time.slice(0, 10)]);
      await expectSearchable();
      expect(await store.search('infra-*')).toMatchObject([{ message: 'caf\ufffd' }]);
      expect(await store.search('ingress-controller-*')).toHaveLength(3);
      expect(await store.search('ingress-*', { range: { status: { gte: 500 } } })).toMatchObject([
        { hostname: 'shop.example.com', upstream_status: '502, 502', status_class: '5xx', request_time: 0.004 },
      ]);
      expect(await store.search('ingress-haproxy-*')).toMatchObject([
        { hostname: 'shop.example.com', server_addr: '10.1.0.5:80', status: 200, status_code: '200', response_time: 4 },
      ]);
    });

    test('lines are stored once when OpenSearch is down, when its answer is lost, and when it asks for some again', async () => {
      const faults = ['down', 'down', 'down', 'down', 'answer lost', 'busy'];
      const proxy = createServer(async (request, response) => {
        const body = Buffer.concat(await request.toArray());
        const fault = faults[0] === 'down' || request.url!.includes('_bulk') ? faults.shift() : undefined;
        if (fault === 'down') return void request.socket.destroy();
        const headers = { 'content-type': 'application/json' };
        const real = await fetch(`http://127.0.0.1:${store.port}${request.url}`, {
          method: request.method,
          headers,
          body: body.length > 0 ? body : undefined,
        });
        if (fault === 'answer lost') return void response.writeHead(504).end();
        let answer = await real.text();
        if (fault === 'busy') {
          const busy = { index: { status: 503, error: { type: 'unavailable_shards_exception' } } };
          answer = JSON.stringify({ errors: true, items: JSON.parse(answer).items.map(() => busy) });
        }
        response.writeHead(real.status, headers).end(answer);
      });
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      try {
        await fluentd.start(cluster, (proxy.address() as AddressInfo).port);
        await fluentd.send(
          SHOP,
          LINES.map(([line]) => line),
        );
        await until('the faults', () => faults.length === 0, 90_000);
        await flushed();
        expect(fluentd.errors).toEqual([]);
        expect(sorted(await store.search('kubernetes-*'))).toEqual(EXPECTED);
      } finally {
        proxy.close().closeAllConnections();
      }
    });
  });
});
