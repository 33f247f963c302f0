import type { JsonObject } from '../../addon';
import { type Bucket, bucketEnv, bucketUrl, FALLBACK_REGION } from '../object-storage/bucket';
import { CURRENT_VELERO } from './chart';
import { type BackupLocation, s3Config } from './values';

/** A place for the current Velero's backups, and the values that let it in and take snapshots. */
export interface BackupStore {
  readonly location: BackupLocation;
  readonly values: JsonObject;
  /** The units that make the bucket. */
  readonly after: readonly string[];
}

export function bucketStore(bucket: Bucket, use: Pick<BackupLocation, 'prefix' | 'accessMode'>): BackupStore {
  const region = bucket.region ?? FALLBACK_REGION;
  return {
    location: {
      provider: 'aws',
      bucket: bucket.name,
      ...use,
      config: s3Config(CURRENT_VELERO, bucketUrl(bucket), region),
    },
    values: {
      // A credentials file would cut a key at " #".
      credentials: { useSecret: false },
      snapshotsEnabled: true,
      configuration: {
        extraEnvVars: bucketEnv(bucket),
        volumeSnapshotLocation: [{ name: 'default', provider: 'aws', config: { region } }],
      },
    },
    after: bucket.dependsOn,
  };
}

export function gcsStore(
  bucket: Pick<BackupLocation, 'bucket' | 'prefix' | 'accessMode'>,
  serviceAccount: string | undefined,
  secretName: string,
): BackupStore {
  return {
    location: { provider: 'gcp', ...bucket, config: serviceAccount ? { serviceAccount } : undefined },
    values: {
      credentials: { existingSecret: secretName },
      snapshotsEnabled: true,
      configuration: { volumeSnapshotLocation: [{ name: 'default', provider: 'gcp' }] },
    },
    after: [],
  };
}
