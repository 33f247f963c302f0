import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { HAPROXY, HAPROXY_REQUEST, LINES, NGINX, NGINX_REQUEST, NGINX_SCAN, SHOP } from '../../support/log-lines';
import { AWKWARD_PASSWORD, BOTH_CONTROLLERS, withModules } from '../../support/observability';
import { needs } from '../support';
import { until } from '../support/programs';
import { FLUENTD, Fluentd } from './fluentd';

const withLoki = (loki: object) =>
  withModules({ logging: { type: 'loki', loki } }, { services: { ingress: BOTH_CONTROLLERS } });

needs({ programs: FLUENTD }).describe("the real Fluentd, before a stand-in for Loki's push API", () => {
  let fluentd: Fluentd;
  let loki: Server;
  let port: number;
  let status: number;
  let requests: { url?: string; headers: any }[];
  let stored: { labels: any; line: any }[];

  beforeEach(async () => {
    [fluentd, status, requests, stored] = [new Fluentd(), 204, [], []];
    loki = createServer(async (request, response) => {
      const { streams } = JSON.parse(Buffer.concat(await request.toArray()).toString());
      requests.push(request);
      for (const { stream, values } of status === 204 ? streams : [])
        stored.push(...values.map(([, line]) => ({ labels: stream, line: JSON.parse(line) })));
      response.writeHead(status).end();
    });
    await once(loki.listen(0, '127.0.0.1'), 'listening');
    ({ port } = loki.address() as AddressInfo);
  });
  afterEach(async () => {
    await fluentd.stop();
    loki.close().closeAllConnections();
  });
  const flushed = () => until('the buffers', () => fluentd.bufferedBytes === 0, 90_000);
  const POD = { namespace: 'shop', pod: 'web-0', container: 'web', host: 'node-1', collector: hostname() };

  test("every line arrives once with its pod's labels, and requests with theirs", async () => {
    await fluentd.start(withLoki({}), port);
    await fluentd.send(SHOP, [...LINES.map(([line]) => line), Buffer.from('caf\xe9', 'latin1')]);
    await flushed();
    const origin = { time: expect.stringMatching(/^2.*Z$/), stream: 'stdout', logtag: 'F', kubernetes: { labels: {} } };
    expect(stored.splice(0)).toEqual(
      [...LINES, ['caf\ufffd']].map(([message, , fields]) => ({
        labels: { ...POD, flow: 'kubernetes' },
        line: { ...origin, ...((fields as object) ?? { message }) },
      })),
    );

    await fluentd.send(NGINX, [NGINX_REQUEST, NGINX_SCAN, 'no request']);
    await flushed();
    await fluentd.send(HAPROXY, [HAPROXY_REQUEST]);
    await flushed();
    expect(
      stored.map(({ labels }) => [labels.hostname, labels.method, labels.status_code, labels.status_class]),
    ).toEqual([
      ['shop.example.com', 'GET', '502', '5xx'],
      [undefined, 'OTHER', '404', '4xx'],
      [undefined, undefined, undefined, undefined],
      ['shop.example.com', 'POST', '200', '2xx'],
    ]);
    expect(stored[1]?.line).toMatchObject({ hostname: 'made-up.example', method: 'XYZ', status: 404 });
    expect(fluentd.errors).toEqual([]);
  });

  test('while Loki is down the buffer stops at its limit, the sender waits, and nothing is lost', async () => {
    const limit = 3 * 2 ** 20;
    status = 503;
    await fluentd.start(withLoki({}), port, {
      edit: (config) => config.replace(/total_limit_size \w+/g, `total_limit_size ${limit}`),
    });
    const batch = Array(100).fill('x'.repeat(1000));
    let acknowledged = 0;
    const sending = (async () => {
      for (; acknowledged < 60; acknowledged++) await fluentd.send(SHOP, batch);
    })();
    await until('a full buffer', () => fluentd.bufferedBytes >= limit);
    await sleep(2000);
    expect(acknowledged).toBeLessThan(35);
    expect(fluentd.bufferedBytes).toBeLessThan(limit * 1.1);
    status = 204;
    await sending;
    await flushed();
    expect([stored.length, fluentd.errors]).toEqual([6000, []]);
  });

  test('a central Loki gets the login and the tenant, and lines wait while it refuses them', async () => {
    const cluster = withLoki({ central: { url: 'https://logs.example.com/a/loki/api/v1/push', tenant: 'team-a' } });
    const password = `${AWKWARD_PASSWORD}"#{1}\\`;
    const secret = { username: 'edge', password: `${password}\n` };
    const { envVars } = cluster.object('Logging', 'infra').spec.fluentd;
    const env = Object.fromEntries(envVars.map(({ name, valueFrom }) => [name, secret[valueFrom.secretKeyRef.key]]));
    status = 401;
    await fluentd.start(cluster, port, { env });
    await fluentd.send(SHOP, ['hello']);
    await until('a second try', () => requests.length > 1, 30_000);
    status = 204;
    await flushed();
    expect(stored).toMatchObject([
      { labels: { ...POD, cluster: cluster.inventory.cluster }, line: { message: 'hello' } },
    ]);
    expect(requests[0]).toMatchObject({
      url: '/a/loki/api/v1/push',
      headers: { authorization: `Basic ${btoa(`edge:${password}`)}`, 'x-scope-orgid': 'team-a' },
    });
    expect(fluentd.log).not.toContain(AWKWARD_PASSWORD);
  });
});
