import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { AWKWARD_PASSWORD, onS3, withModules } from '../support/observability';
import { chartsOf, needs, render, tempFolder } from './support';

const runAsync = promisify(execFile);

function run(program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  return { status, said: (stdout + stderr).trim() };
}

const fileWith = (text: string) => join(tempFolder([['config.yaml', text]]), 'config.yaml');

/** Serves on a free port of loopback for as long as the body runs. */
async function serving<T>(
  answer: (method: string, url: string, body: string) => [number, string],
  body: (port: number) => Promise<T>,
) {
  const server = createServer(async (request, response) => {
    const [status, text] = answer(request.method!, request.url!, (await request.toArray()).join(''));
    response.writeHead(status).end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await body((server.address() as AddressInfo).port);
  } finally {
    await once(server.close(), 'close');
  }
}

const withLoki = (loki: object) => withModules({ logging: { type: 'loki', loki } });

needs({ charts: chartsOf(withLoki({})), programs: ['loki'] }).describe('Loki', () => {
  const verify = async (loki: object) => {
    const config = (await render(withLoki(loki))).find('ConfigMap', 'loki').data['config.yaml'];
    return run(
      'loki',
      `-config.file=${fileWith(config)}`,
      '-config.expand-env=true',
      '-target=compactor',
      '-verify-config',
    );
  };

  test.each([
    {},
    { tsdbStartDate: '2024-11-20', structuredMetadata: true, retentionTime: '0' },
    { tsdbStartDate: '2999-01-01', retentionTime: '1y', ...onS3('logs') },
  ])('accepts our config for %j', async (loki) => {
    expect(await verify(loki)).toMatchObject({ status: 0, said: expect.stringContaining('config is valid') });
  });

  test('refuses structured metadata before the TSDB period, which is why it is off', async () => {
    expect((await verify({ tsdbStartDate: '2999-01-01', structuredMetadata: true })).status).toBe(1);
  });
});

const withTempo = (tempo: object) => withModules({ tracing: { type: 'tempo', tempo } });

needs({ charts: chartsOf(withTempo({})), programs: ['tempo'] }).describe('Tempo', () => {
  const verify = async (tempo: object) => {
    const config = (await render(withTempo(tempo))).find('ConfigMap', 'tempo-distributed-config').data['tempo.yaml'];
    return run('tempo', `-config.file=${fileWith(config)}`, '-target=compactor', '-config.verify=true');
  };

  test.each([{}, { retentionTime: '1w2d30m', ...onS3('traces', { region: 'fr-par' }) }])(
    'accepts our config for %j',
    async (tempo) => {
      expect(await verify(tempo)).toMatchObject({ status: 0 });
    },
  );

  /** Tempo reads its receivers only when it starts, so it is run with every address moved to a free port of loopback. */
  const startDistributor = async (tempo: object) => {
    const text = (await render(withTempo(tempo))).find('ConfigMap', 'tempo-distributed-config').data['tempo.yaml'];
    const { distributor, usage_report } = parse(text.replace(/0\.0\.0\.0:\d+/g, '127.0.0.1:0'));
    const config = {
      target: 'distributor',
      distributor,
      usage_report,
      server: {
        http_listen_address: '127.0.0.1',
        http_listen_port: 0,
        grpc_listen_address: '127.0.0.1',
        grpc_listen_port: 0,
      },
      memberlist: { bind_addr: ['127.0.0.1'], bind_port: 0, advertise_addr: '127.0.0.1' },
    };
    const server = spawn('tempo', [`-config.file=${fileWith(JSON.stringify(config))}`], { timeout: 60_000 });
    let said = '';
    for await (const chunk of server.stderr) {
      said += chunk;
      if (said.includes('Tempo started')) server.kill('SIGKILL');
    }
    return said;
  };

  test('starts our receivers, and not the one that we leave out', async () => {
    expect(await startDistributor({})).toContain('Tempo started');
    expect(await startDistributor({ values: { traces: { opencensus: { enabled: true } } } })).toContain('unknown type');
  });

  test('refuses days, which is why they are converted', async () => {
    expect(
      (await verify({ values: { compactor: { config: { compaction: { block_retention: '30d' } } } } })).status,
    ).toBe(1);
  });
});

needs({ programs: ['minio', 'mc', 'sh'] }).test(
  'the bucket Job signs in to MinIO with an awkward password, and can run twice',
  async () => {
    const [{ patch }] = withLoki({}).object('HelmRelease', 'minio-logging').spec.postRenderers[0].kustomize.patches;
    const folder = tempFolder([
      ['initialize', parse(patch).data.initialize],
      ['rootUser', 'admin'],
      ['rootPassword', AWKWARD_PASSWORD],
    ]);
    const port = await serving(
      () => [200, ''],
      async (free) => free,
    );
    const base = { PATH: process.env.PATH, HOME: folder, MINIO_UPDATE: 'off', MC_UPDATE: 'off' };
    const server = spawn('minio', ['server', join(folder, 'data'), '--address', `127.0.0.1:${port}`], {
      env: { ...base, MINIO_BROWSER: 'off', MINIO_ROOT_USER: 'admin', MINIO_ROOT_PASSWORD: AWKWARD_PASSWORD },
      stdio: 'ignore',
    });
    try {
      const env = { ...base, MC_CONFIG_DIR: join(folder, 'mc'), MINIO_ENDPOINT: '127.0.0.1', MINIO_PORT: String(port) };
      const job = () => runAsync('sh', [join(folder, 'initialize')], { env, timeout: 60_000 });
      await job();
      await job();
      const mc = async (...args: string[]) => (await runAsync('mc', args, { env })).stdout;
      expect((await mc('ls', 'store')).match(/\w+\/$/gm)).toEqual(['errors/', 'loki/']);
      expect(JSON.parse(await mc('ilm', 'rule', 'export', 'store/errors')).Rules).toMatchObject([
        { Expiration: { Days: 7 } },
      ]);
    } finally {
      server.kill();
      await once(server, 'exit');
    }
  },
);

needs({ programs: ['bash', 'curl'] }).describe("OpenSearch's jobs, against a stand-in server", () => {
  const cluster = withModules({ logging: { type: 'opensearch', opensearch: { type: 'single', retentionTime: '7d' } } });
  const runJob = (name: string, answer: Parameters<typeof serving>[0]) =>
    serving(answer, (port) => {
      const [{ command, env }] = cluster.object('CronJob', name).spec.jobTemplate.spec.template.spec.containers;
      const settings = env.map(({ name: key, value }: any) => [
        key,
        value.replace(/^http:.*/, `http://127.0.0.1:${port}`),
      ]);
      return runAsync(command[0], command.slice(1), {
        env: { PATH: process.env.PATH, ...Object.fromEntries(settings) },
      });
    });
  const day = (daysAgo: number) =>
    new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10).replaceAll('-', '.');

  test('retention deletes our old indexes and no other', async () => {
    const old = `kubernetes-${day(8)}`;
    const indexes = [
      old,
      `kubernetes-${day(6)}`,
      `kubernetes-${day(0)}`,
      `kubernetes-archive-${day(90)}`,
      `${old}-restored`,
    ];
    const deleted: string[] = [];
    await runJob('opensearch-retention', (method, url, body) => {
      if (method === 'DELETE') deleted.push(url);
      if (method === 'PUT') return [JSON.parse(body) ? 200 : 400, ''];
      return [200, url.includes('/kubernetes-*') ? indexes.join('\n') : ''];
    });
    expect(deleted).toEqual([`/${old}`]);
  });

  test('a pattern that exists is fine, and any other refusal fails the job', async () => {
    const titles: string[] = [];
    await runJob('index-patterns-cronjob', (_method, _url, body) => [
      titles.push(JSON.parse(body).attributes.title) > 1 ? 200 : 409,
      '',
    ]);
    expect(titles).toEqual(['audit-*', 'events-*', 'infra-*', 'kubernetes-*', 'systemd-*']);
    await expect(runJob('index-patterns-cronjob', () => [503, ''])).rejects.toThrow();
    await expect(runJob('opensearch-retention', () => [503, ''])).rejects.toThrow();
  });
});
