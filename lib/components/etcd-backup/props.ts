import type { ExternalEndpoint } from '../object-storage/props';

export interface EtcdBackupTarget {
  /**
   * @default '0 1 * * *'
   * @format cron
   */
  readonly schedule?: string;
  /**
   * The age at which a snapshot is deleted, such as `36h` or `2w`; `M` is a month. The newest always stays.
   * @default '10d'
   * @pattern ^([0-9]+(\.[0-9]+)?[dwMy]|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
   */
  readonly retentionTime?: string;
}

export interface EtcdBackupBucket extends EtcdBackupTarget, ExternalEndpoint {}

export interface EtcdBackupClaim extends EtcdBackupTarget {
  /**
   * A PVC of yours in `kube-system`. The other fields of a claim are then ignored.
   * @default - `etcd-backup-pvc-storage` is made
   */
  readonly name?: string;
  /**
   * @default '10G'
   * @format quantity
   */
  readonly size?: string;
  /** @default - `common.storageClass` */
  readonly storageClass?: string;
  /** @default ['ReadWriteOnce'] */
  readonly accessModes?: readonly ('ReadOnlyMany' | 'ReadWriteMany' | 'ReadWriteOnce' | 'ReadWriteOncePod')[];
}

/** Scheduled snapshots of etcd, taken on a control-plane node. A snapshot holds every Secret of the cluster. */
export interface EtcdBackupConfig {
  /**
   * Where snapshots go; `all` is both places.
   * @default 'none'
   */
  readonly type?: 'none' | 's3' | 'pvc' | 'all';
  /**
   * What each file's name starts with. It may have folders, and may be empty.
   * @default - the cluster's name and a dash
   * @pattern ^(\w[-\w.]*\/)*[-\w.]*$
   */
  readonly backupPrefix?: string;
  /** Required for the types `s3` and `all`. */
  readonly s3?: EtcdBackupBucket;
  /** @default - every default of the block */
  readonly pvc?: EtcdBackupClaim;
  /**
   * The member that the snapshot is taken from.
   * @default 'https://127.0.0.1:2379'
   * @format url
   */
  readonly endpoint?: string;
  /**
   * The nodes' folder with `etcd/ca.crt`, `apiserver-etcd-client.crt` and `apiserver-etcd-client.key`.
   * @default '/etc/kubernetes/pki'
   * @pattern ^\/
   */
  readonly pkiFolder?: string;
}
