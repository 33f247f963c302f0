import { synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';

const dr = (velero: object = {}) => synthCluster({ modules: { dr: { type: 'on-premises', velero } } });
const configuration = (cluster: any) => cluster.values('velero').configuration;
const S3 = { endpoint: 's3.eu-west-1.amazonaws.com', bucketName: 'backups' };

test('by default it backs up into its own MinIO, whose Secret it reads and which is never pruned', () => {
  const cluster = dr();
  expect(configuration(cluster).backupStorageLocation).toMatchObject([
    { bucket: 'kube-system', config: { s3Url: 'http://minio.kube-system.svc:9000', checksumAlgorithm: '' } },
  ]);
  expect(configuration(cluster).extraEnvVars[1].valueFrom.secretKeyRef).toEqual({
    name: 'minio-root',
    key: 'rootPassword',
  });
  expect(cluster.unit('velero').dependsOn).toContain('minio');
  expect(cluster.inventory.units.find(({ name }) => name === 'minio')).toMatchObject({
    kept: true,
    holdsData: 'the backups',
  });
  expect(cluster.model.literalSecrets).toEqual([]);
});

test('an external bucket needs no MinIO, and its keys stay out of the tree', () => {
  const externalEndpoint = { ...S3, prefixName: 'east', accessKeyId: 'id', secretAccessKey: 'a/b@c: #1xyz' };
  const cluster = dr({ backend: 'externalEndpoint', externalEndpoint });
  expect(cluster.inventory.releases.map(({ name }) => name)).toEqual(['velero']);
  expect(configuration(cluster).backupStorageLocation).toMatchObject([
    { prefix: 'east', config: { region: 'eu-west-1', s3Url: `https://${S3.endpoint}` } },
  ]);
  expect(cluster.model.literalSecrets).toMatchObject([{ data: { secretAccessKey: btoa('a/b@c: #1xyz') } }]);
  expect(cluster.files).toEqual(
    dr({ backend: 'externalEndpoint', externalEndpoint: { ...S3, prefixName: 'east' } }).files,
  );
});

test('gcs has its own plugin and key file, and warns of schedules that cannot write', () => {
  const cluster = dr({
    backend: 'gcs',
    gcs: { bucketName: 'backups', accessMode: 'ReadOnly', serviceAccountString: '{"a":1}' },
  });
  expect(configuration(cluster).backupStorageLocation).toMatchObject([{ provider: 'gcp', accessMode: 'ReadOnly' }]);
  expect((cluster.values('velero') as any).initContainers[0].image).toContain('velero-plugin-for-gcp');
  expect(cluster.model.literalSecrets).toMatchObject([
    { metadata: { name: 'cloud-credentials' }, data: { cloud: btoa('{"a":1}') } },
  ]);
  expect(cluster.warnings).toMatchObject([{ message: expect.stringContaining('read-only') }]);
});

test('the two schedules wait for Velero, and each takes its own settings', () => {
  const cluster = dr({
    schedules: { definitions: { full: { schedule: '0 3 * * 0', ttl: '48h', snapshotMoveData: true } } },
  });
  expect(cluster.unit('velero-schedules').dependsOn).toEqual(['velero']);
  expect(cluster.all('Schedule').map(({ spec }) => spec)).toMatchObject([
    { schedule: '*/15 * * * *', template: { snapshotVolumes: false, ttl: '720h0m0s' } },
    { schedule: '0 3 * * 0', template: { snapshotVolumes: true, snapshotMoveData: true, ttl: '48h' } },
  ]);
  expect(dr({ schedules: { install: false } }).all('Schedule')).toEqual([]);
});

test.each([
  [{ backend: 'externalEndpoint' }, 'externalEndpoint: is required'],
  [{ backend: 'gcs' }, 'gcs.bucketName: is required'],
  [{ schedules: { definitions: { full: { ttl: '30d' } } } }, 'no unit for days'],
  [{ schedules: { definitions: { full: { schedule: '0 25 * * *' } } } }, 'cron schedule'],
])('%j is refused', (velero, says) => {
  expect(refusal(() => dr(velero))).toContain(says);
});

describe('etcd backups', () => {
  const backup = (etcdBackup: any, type: any = 'on-premises') =>
    synthCluster({ modules: { dr: { type, velero: {}, etcdBackup } } });

  test('the claim is never pruned, and the unit does not wait for a pod to bind it', () => {
    const cluster = backup({ type: 'pvc' });
    expect(cluster.find('PersistentVolumeClaim', 'etcd-backup-pvc-storage').metadata.annotations).toMatchObject({
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    });
    expect(cluster.model.units.find(({ info }) => info.name === 'etcd-backup-pvc')?.info.kustomization).toEqual({
      wait: false,
    });
    expect(backup({ type: 'pvc', pvc: { name: 'own' } }).unit('etcd-backup-pvc').objects).toHaveLength(1);
  });

  test.each([
    [{ type: 'all' }, 's3: is required when type is all'],
    [{ type: 's3', s3: { ...S3, endpoint: 'https://s3' } }, 'leave out the scheme'],
    [{ type: 'pvc', backupPrefix: '*' }, 'backupPrefix: must'],
    [{ type: 'pvc', backupPrefix: '../x' }, 'backupPrefix: must'],
    [{ type: 'pvc', pvc: { retentionTime: '10' } }, 'retentionTime: must'],
  ])('%j is refused', (config, message) => {
    expect(refusal(() => backup(config))).toContain(message);
  });

  test('they warn when the module is off', () => {
    expect(backup({ type: 'pvc' }, 'none').warnings).toMatchObject([{ field: 'modules.dr.etcdBackup' }]);
  });
});
