import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { synthCluster } from '../../lib/testing';
import { literal } from '../support/edge';
import { conforms, needs, tempFolder } from './support';
import { freePorts, Programs } from './support/programs';

const KEYS = { accessKeyId: 'backups', secretAccessKey: 'a/b@c: #1 $HOME' };
const BUCKET = { endpoint: 's3.example.com', bucketName: 'etcd' };
const backup = (etcdBackup: object) => ({ modules: { dr: { type: 'on-premises', velero: {}, etcdBackup } } }) as any;

conforms('etcd backups', backup({ type: 'all', s3: BUCKET }), {
  perNode: ['node-agent', 'etcd-backup-s3', 'etcd-backup-pvc'],
});

needs({ programs: ['etcd', 'etcdctl', 'kubeadm', 'rclone', 'minio'] }).describe("the Job's own commands", () => {
  const node = tempFolder();
  const pkiFolder = join(node, 'pki');
  const programs = new Programs(node);
  let [client, peer, s3] = [0, 0, 0];

  beforeAll(async () => {
    [client = 0, peer = 0, s3 = 0] = await freePorts(3);
    const config = [
      { kind: 'InitConfiguration', localAPIEndpoint: { advertiseAddress: '192.0.2.1' } },
      { kind: 'ClusterConfiguration', kubernetesVersion: 'v1.34.0', certificatesDir: pkiFolder },
    ].map((one) => JSON.stringify({ apiVersion: 'kubeadm.k8s.io/v1beta4', ...one }));
    const file = join(tempFolder([['kubeadm.yaml', config.join('\n---\n')]]), 'kubeadm.yaml');
    for (const certificate of ['etcd-ca', 'etcd-server', 'apiserver-etcd-client']) {
      execFileSync('kubeadm', ['init', 'phase', 'certs', certificate, '--config', file], { stdio: 'pipe' });
    }
    await programs.launch('etcd', 'serving client traffic', {
      logger: 'zap',
      'data-dir': join(node, 'data'),
      'listen-client-urls': `https://127.0.0.1:${client}`,
      'advertise-client-urls': `https://127.0.0.1:${client}`,
      'listen-peer-urls': `http://127.0.0.1:${peer}`,
      'client-cert-auth': true,
      'trusted-ca-file': join(pkiFolder, 'etcd/ca.crt'),
      'cert-file': join(pkiFolder, 'etcd/server.crt'),
      'key-file': join(pkiFolder, 'etcd/server.key'),
    });
    mkdirSync(join(node, 'minio', BUCKET.bucketName), { recursive: true });
    await programs.launch(
      ['minio', 'server', join(node, 'minio')],
      'API:',
      { address: `127.0.0.1:${s3}` },
      {
        PATH: process.env.PATH,
        HOME: node,
        MINIO_ROOT_USER: KEYS.accessKeyId,
        MINIO_ROOT_PASSWORD: KEYS.secretAccessKey,
        MINIO_UPDATE: 'off',
        MINIO_BROWSER: 'off',
      },
    );
  });
  afterAll(() => programs.stop());

  /** Runs a Job's containers in turn, with a folder for each volume. Gives a way to run more in the last one. */
  function runJob(type: string, config: object, store = '') {
    const cluster = synthCluster(backup({ type, pkiFolder, endpoint: `https://127.0.0.1:${client}`, ...config }));
    const pod = (cluster.find('CronJob', `etcd-backup-${type}`) as any).spec.jobTemplate.spec.template.spec;
    const places = Object.fromEntries(
      pod.volumes.map(({ name, hostPath, emptyDir }) => [name, hostPath?.path ?? (emptyDir ? tempFolder() : store)]),
    );
    const runners = [...pod.initContainers, ...pod.containers].map(({ command, args = [], env = [], volumeMounts }) => {
      const onHost = (text: string) =>
        volumeMounts.reduce(
          (moved, { name, mountPath }) => moved.replace(new RegExp(`(?<=^|=)${mountPath}`), places[name]),
          text,
        );
      const variables = env.map(({ name, value, valueFrom }) => [
        name,
        valueFrom
          ? literal(cluster, 'kube-system', valueFrom.secretKeyRef.name)[valueFrom.secretKeyRef.key]
          : onHost(value),
      ]);
      const options = {
        env: { PATH: process.env.PATH, HOME: node, ...Object.fromEntries(variables) },
        stdio: 'pipe',
      } as const;
      const run = (...[program = '', ...rest]: string[]) => String(execFileSync(program, rest.map(onHost), options));
      run(...command, ...args);
      return run;
    });
    return runners.at(-1)!;
  }

  const isSnapshot = (file: string) =>
    JSON.parse(String(execFileSync('etcdctl', ['snapshot', 'status', file, '-w', 'json']))).totalSize > 0;

  test("store a snapshot, and delete only this cluster's that are past their time", () => {
    const kept = ['prod-eu-20200101T010000Z.etcdb', 'prod-notes.txt', 'sub/prod-20200101T010000Z.etcdb'];
    const [expired, recent] = ['prod-20200101T010000Z.etcdb', 'prod-20200102T010000Z.etcdb'];
    const store = tempFolder([...kept, expired, recent].map((name) => [name, 'old'] as const));
    for (const name of [...kept, expired]) utimesSync(join(store, name), 1, 1);
    runJob('pvc', { backupPrefix: 'prod-' }, store);
    const left = readdirSync(store, { recursive: true, encoding: 'utf8' }).filter((name) => name !== 'sub');
    const made = left.filter((name) => ![...kept, recent].includes(name));
    expect([left.length, made]).toEqual([kept.length + 2, [expect.stringMatching(/^prod-\d{8}T\d{6}Z\.etcdb$/)]]);
    expect([made.includes(expired), isSnapshot(join(store, made[0]!))]).toEqual([false, true]);
  });

  test('keep the newest snapshot whatever the retention, and all when etcd does not answer as it should', () => {
    const old = '20200101T010000Z.etcdb';
    const store = tempFolder([[old, 'old']]);
    const config = { backupPrefix: '', pvc: { retentionTime: '1ms' } };
    expect(() => runJob('pvc', { ...config, pkiFolder: store }, store)).toThrow();
    expect(readdirSync(store)).toEqual([old]);
    runJob('pvc', config, store);
    expect(readdirSync(store).map((name) => isSnapshot(join(store, name)))).toEqual([true]);
  });

  test('reach a bucket with the keys exactly as given, and expire what is in its folder', async () => {
    const bucket = { ...BUCKET, ...KEYS, endpoint: `127.0.0.1:${s3}`, insecure: true, retentionTime: '1ms' };
    runJob('s3', { backupPrefix: 'east/prod-', s3: bucket });
    // A name has the time in seconds.
    await new Promise((resolve) => setTimeout(resolve, 1100));
    const run = runJob('s3', { backupPrefix: 'east/prod-', s3: bucket });
    const copy = tempFolder();
    run('rclone', 'copy', ':s3:etcd/east', copy);
    expect(readdirSync(copy).map((name) => isSnapshot(join(copy, name)))).toEqual([true]);
  });
});
