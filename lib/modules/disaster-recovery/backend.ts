import type { Construct } from 'constructs';
import { type PlacementOverrides, podIdentityOf, type Reporter, useSecret } from '../../addon';
import type { Bucket } from '../../components/object-storage/bucket';
import {
  checkObjectStorage,
  checkUnusedBackend,
  externalBucket,
} from '../../components/object-storage/external-bucket';
import { checkMinio, Minio } from '../../components/object-storage/minio';
import { CREDENTIALS_FILE } from '../../components/velero/credentials';
import { type BackupStore, bucketStore, eksStore, gcsStore } from '../../components/velero/store';
import type { BackupBucketOptions, EksBackupBucket, VeleroConfig } from './props';

export const DR_NAMESPACE = 'kube-system';

const SECRET = 'cloud-credentials';

/** `report` is at the `velero` block. */
export function checkBackend(
  { backend = 'minio', externalEndpoint, gcs, eks, minio }: VeleroConfig,
  report: Reporter,
): void {
  if (backend === 'minio') checkMinio(minio, report.at('minio'));
  if (backend === 'externalEndpoint') checkObjectStorage({ backend, externalEndpoint }, report);
  else checkUnusedBackend('externalEndpoint', externalEndpoint, backend, report);
  checkUnusedBackend('gcs', gcs, backend, report);
  if (eks) report.at('eks').warn('has no effect unless type is eks', 'remove it, or change the type');
  if (gcs?.credentials && gcs.serviceAccountString) {
    report.at('gcs', 'credentials').error('cannot be given beside serviceAccountString', 'keep one of the two');
  }
  if (backend === 'gcs' && !gcs?.bucketName)
    report.at('gcs', 'bucketName').error('is required when backend is gcs', 'name a bucket that exists');
}

/** The same for the type `eks`, which has one backend. */
export function checkEksBackend(velero: VeleroConfig, report: Reporter): void {
  if (!velero.eks) report.at('eks').error('is required when type is eks', 'add it, with bucketName and region');
  for (const key of ['backend', 'externalEndpoint', 'gcs', 'minio'] as const) {
    if (velero[key]) report.at(key).warn('has no effect when type is eks', 'remove it');
  }
}

export function eksBackend(eks: EksBackupBucket): BackupStore {
  return eksStore({ bucket: eks.bucketName, ...useOf(eks) }, eks.region, podIdentityOf(eks.credentials) ?? {});
}

/** The chosen place for backups, with the MinIO or the Secret that it takes. */
export function useBackend(
  scope: Construct,
  velero: VeleroConfig,
  modulePlacement: PlacementOverrides | undefined,
  report: Reporter,
): BackupStore {
  const { backend, externalEndpoint = {}, gcs = {} } = velero;
  const namespace = DR_NAMESPACE;
  if (backend === 'gcs') {
    const bucket = { bucket: gcs.bucketName ?? '', ...useOf(gcs) };
    const identity = podIdentityOf(gcs.credentials);
    if (identity) return gcsStore(bucket, gcs.clientEmail, identity);
    const secret = useSecret(scope, {
      namespace,
      name: SECRET,
      format: CREDENTIALS_FILE,
      source: gcs.serviceAccountString,
      report: report.at('gcs', 'serviceAccountString'),
    });
    return gcsStore(bucket, gcs.clientEmail, secret.name);
  }
  if (backend === 'externalEndpoint') {
    const bucket = externalBucket(scope, externalEndpoint, {
      namespace,
      secretName: SECRET,
      report: report.at('externalEndpoint'),
    });
    return bucketStore(bucket, useOf(externalEndpoint));
  }
  const bucket: Bucket = new Minio(scope, {
    name: 'minio',
    namespace,
    mode: 'standalone',
    buckets: [{ name: namespace }],
    holds: 'the backups',
    config: { ...velero.minio, storageSize: velero.minio?.storageSize ?? '10Gi' },
    report: report.at('minio'),
    placedLike: [velero.overrides, modulePlacement],
  }).bucket(namespace);
  return bucketStore(bucket, {});
}

function useOf({ prefixName, accessMode }: BackupBucketOptions): {
  prefix?: string;
  accessMode?: BackupBucketOptions['accessMode'];
} {
  return { prefix: prefixName || undefined, accessMode };
}
