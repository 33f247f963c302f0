import type { JsonObject, PodIdentity } from '../../addon';
import { accountOf, type Bucket, bucketEnv, bucketUrl, FALLBACK_REGION } from '../object-storage/bucket';
import { CURRENT_VELERO } from './chart';
import { type BackupLocation, s3Config } from './values';

/** A place for the current Velero's backups, and the values that let it in and take snapshots. */
export interface BackupStore {
  readonly location: BackupLocation;
  readonly values: JsonObject;
  /** The units that make the bucket. */
  readonly after: readonly string[];
  /** @default - the chart's own */
  readonly serviceAccount?: string;
}

/** The plugin finds S3's address by the region, in every partition. */
export function eksStore(
  bucket: Pick<BackupLocation, 'bucket' | 'prefix' | 'accessMode'>,
  region: string,
  identity: PodIdentity,
): BackupStore {
  const aws = { provider: 'aws', config: { region } } as const;
  return {
    location: { ...aws, ...bucket },
    values: {
      ...keylessValues(identity),
      snapshotsEnabled: true,
      configuration: { volumeSnapshotLocation: [{ name: 'default', ...aws }] },
    },
    after: [],
    // The name that a role made for KFD trusts.
    serviceAccount: 'velero',
  };
}

export function bucketStore(bucket: Bucket, use: Pick<BackupLocation, 'prefix' | 'accessMode'>): BackupStore {
  const { identity, cloud, name } = bucket;
  if (identity && cloud === 'gcp') return gcsStore({ bucket: name, ...use }, undefined, identity);
  if (identity && cloud === 'azure') {
    const config = { storageAccount: accountOf(bucket), storageAccountURI: bucketUrl(bucket), useAAD: 'true' };
    // Snapshots of Azure's disks are left to CSI, since the plugin's own need a subscription and a resource group.
    return { location: { provider: cloud, bucket: name, ...use, config }, values: keylessValues(identity), after: [] };
  }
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
      ...(identity && keylessValues(identity)),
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
  signer: string | undefined,
  /** The Secret with the key file, or else the identity. */
  access: string | PodIdentity,
): BackupStore {
  const serviceAccount = signer || (typeof access === 'string' ? undefined : gcpAccountOf(access));
  return {
    location: { provider: 'gcp', ...bucket, config: serviceAccount ? { serviceAccount } : undefined },
    values: {
      ...(typeof access === 'string' ? { credentials: { existingSecret: access } } : keylessValues(access)),
      snapshotsEnabled: true,
      configuration: { volumeSnapshotLocation: [{ name: 'default', provider: 'gcp' }] },
    },
    after: [],
  };
}

export function gcpAccountOf({ annotations }: PodIdentity): string | undefined {
  return annotations?.['iam.gke.io/gcp-service-account'];
}

/** The node agent shares the server's service account. */
export function keylessValues({ annotations, podLabels }: PodIdentity): JsonObject {
  return {
    credentials: { useSecret: false },
    serviceAccount: annotations && { server: { annotations } },
    podLabels,
    nodeAgent: podLabels && { podLabels },
  };
}
