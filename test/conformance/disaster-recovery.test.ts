import { synthCluster } from '../../lib/testing';
import { chartsOf, conforms, needs, render } from './support';

const dr = (velero: object) => ({ modules: { dr: { type: 'on-premises' as const, velero } } });
const options = { perNode: ['node-agent'] };
const externalEndpoint = {
  endpoint: 's3.example.com',
  bucketName: 'backups',
  prefixName: 'east',
  accessMode: 'ReadOnly',
};

conforms('Velero on MinIO, with the snapshot controller', dr({ snapshotController: { install: true } }), options);
conforms('Velero on S3', dr({ backend: 'externalEndpoint', externalEndpoint }), { ...options, install: false });
conforms('Velero on GCS', dr({ backend: 'gcs', gcs: { bucketName: 'backups' } }), { ...options, install: false });

const cluster = synthCluster(
  dr({
    backend: 'externalEndpoint',
    externalEndpoint,
    nodeAgent: { prepareQueueLength: 7 },
    snapshotController: { install: true },
  }),
);

needs({ charts: chartsOf(cluster) }).test('each option shows in the real charts', async () => {
  const rendered = await render(cluster);
  expect(rendered.find('BackupStorageLocation', 'default').spec).toMatchObject({
    default: true,
    accessMode: 'ReadOnly',
    objectStorage: { bucket: 'backups', prefix: 'east' },
    config: { s3Url: 'https://s3.example.com', s3ForcePathStyle: 'true', checksumAlgorithm: '' },
  });
  const [server, agent] = [rendered.find('Deployment', 'velero'), rendered.find('DaemonSet', 'node-agent')].map(
    ({ spec }) => spec.template.spec.containers[0],
  );
  const key = {
    name: 'AWS_SECRET_ACCESS_KEY',
    valueFrom: { secretKeyRef: { name: 'cloud-credentials', key: 'secretAccessKey' } },
  };
  for (const { env } of [server, agent]) expect(env).toContainEqual(key);
  expect(server.args).toContain('--features=EnableCSI');
  const configMap = agent.args.join(' ').match(/--node-agent-configmap=(\S+)/)[1];
  expect(rendered.find('ConfigMap', configMap).data).toEqual({ 'config.json': '{"prepareQueueLength":7}' });
  const kept = rendered.of('snapshot-controller').filter(({ kind }) => kind === 'CustomResourceDefinition');
  expect(kept.map(({ metadata }) => metadata.annotations['helm.sh/resource-policy'])).toEqual(Array(6).fill('keep'));
});
