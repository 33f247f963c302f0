import type {
  AddonProps,
  IngressOverride,
  KeylessCredentials,
  PackageProps,
  PlacementOverrides,
  ReleaseOverrides,
  SecretReference,
} from '../../addon';
import type { EtcdBackupConfig } from '../../components/etcd-backup/props';
import type { ExternalEndpoint, MinioConfig } from '../../components/object-storage/props';

/** How Velero uses a bucket. */
export interface BackupBucketOptions {
  /**
   * The folder in the bucket. Clusters that share a bucket need one each.
   * @default - the bucket's root
   */
  readonly prefixName?: string;
  /**
   * `ReadOnly` is for restoring another cluster's backups.
   * @default 'ReadWrite'
   */
  readonly accessMode?: 'ReadWrite' | 'ReadOnly';
}

export interface VeleroEndpoint extends ExternalEndpoint, BackupBucketOptions {}

/** A Google Cloud Storage bucket. */
export interface GcsBucket extends BackupBucketOptions {
  /** It is required when this backend is chosen. */
  readonly bucketName?: string;
  /**
   * The service account that signs download links.
   * @default - that of the key file
   */
  readonly clientEmail?: string;
  /**
   * The service account's key file. A referenced Secret has it under `cloud`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly serviceAccountString?: string | SecretReference;
  /**
   * Workload identity, in place of the key file.
   * @default - the key file
   */
  readonly credentials?: KeylessCredentials;
}

/** An S3 bucket that Velero reaches with the role of its service account, `kube-system/velero`. */
export interface EksBackupBucket extends BackupBucketOptions {
  /** @pattern ^[a-z0-9][-a-z0-9.]{1,61}[a-z0-9]$ */
  readonly bucketName: string;
  /**
   * That of the bucket and of the volumes' snapshots.
   * @format aws-region
   */
  readonly region: string;
  /** @default - EKS Pod Identity */
  readonly credentials?: KeylessCredentials;
}

export interface BackupSchedule {
  /**
   * When it runs.
   * @default - every quarter of an hour for `manifests`, and at 01:00 for `full`
   * @format zoned-cron
   */
  readonly schedule?: string;
  /**
   * How long a backup is kept. A change applies to later backups only.
   * @default '720h0m0s'
   * @format go-duration
   */
  readonly ttl?: string;
}

export interface FullBackupSchedule extends BackupSchedule {
  /**
   * Whether to copy each snapshot's data into the bucket, where it outlives the storage system.
   * @default false
   */
  readonly snapshotMoveData?: boolean;
}

export interface BackupSchedules {
  /** @default true */
  readonly install?: boolean;
  readonly definitions?: {
    /** Every object, and no volume. */
    readonly manifests?: BackupSchedule;
    /** Every object, and snapshots of the volumes. */
    readonly full?: FullBackupSchedule;
  };
}

export interface SnapshotControllerConfig extends ReleaseOverrides {
  /**
   * Leave it off where the storage driver brings a snapshot controller.
   * @default false
   */
  readonly install?: boolean;
}

export interface VeleroConfig extends PackageProps {
  /**
   * Where backups go. A MinIO in the cluster is lost with the cluster, so it is for trying things out.
   * @default 'minio'
   */
  readonly backend?: 'minio' | 'externalEndpoint' | 'gcs';
  /** Required for the type `eks`, where it takes the place of `backend`. */
  readonly eks?: EksBackupBucket;
  /** Read only when `backend` names it. */
  readonly externalEndpoint?: VeleroEndpoint;
  /** Read only when `backend` names it. */
  readonly gcs?: GcsBucket;
  /** Read only when `backend` names it. This MinIO has one volume, of 10Gi unless it is told otherwise. */
  readonly minio?: MinioConfig;
  readonly schedules?: BackupSchedules;
  readonly snapshotController?: SnapshotControllerConfig;
  readonly nodeAgent?: {
    /**
     * `false` leaves it out: no volume's files are copied to the bucket.
     * @default true
     */
    readonly enabled?: boolean;
    /**
     * How many volumes may be prepared for a transfer and waiting at one time; 0 for no limit.
     * @default 0
     * @asType integer
     * @minimum 0
     */
    readonly prepareQueueLength?: number;
  };
}

export interface DisasterRecoveryOverrides extends PlacementOverrides {
  /** The module has no UI, so this has no effect. */
  readonly ingresses?: { readonly [key: string]: IngressOverride };
}

/** Scheduled backups of the whole cluster. */
export interface DisasterRecoveryConfig {
  /** Both `on-premises` and `eks` install Velero. The second has no key, and takes snapshots of EBS volumes. */
  readonly type: 'none' | 'on-premises' | 'eks';
  /** Required unless the type is `none`. For `on-premises`, `{}` is enough. */
  readonly velero?: VeleroConfig;
  /**
   * Snapshots of etcd, unless the type is `none`.
   * @default - none
   */
  readonly etcdBackup?: EtcdBackupConfig;
  /** @default - the cluster's placement */
  readonly overrides?: DisasterRecoveryOverrides;
}

/** @validated */
export interface DisasterRecoveryModuleProps extends DisasterRecoveryConfig, AddonProps {}
