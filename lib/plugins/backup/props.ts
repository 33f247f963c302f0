import type { AddonProps, ExternalSecretRef, KeylessCredentials, StringMap } from '../../addon';
import type { FleetPart, KuratorVersions, PluginChart } from '../../components/kurator/fleet-part';
import type { S3Keys } from '../../components/thanos/object-store';

export interface BackupStorageLocation {
  readonly bucket: string;
  /** `huaweicloud` and `minio` speak S3, and use the AWS plugin. */
  readonly provider: 'aws' | 'minio' | 'huaweicloud' | 'gcp' | 'azure';
  /**
   * For S3, the store's URL with `http://` or `https://`.
   * @default - AWS itself
   */
  readonly endpoint?: string;
  /**
   * For S3.
   * @default - us-east-1 with an endpoint, and otherwise looked up
   */
  readonly region?: string;
  /**
   * More settings of the provider's plugin, which refuses any key that it does not know.
   * @default - none
   */
  readonly config?: StringMap;
  /**
   * The folder in the bucket under which each cluster gets one of its own name.
   * @default - the bucket's root
   */
  readonly prefix?: string;
}

export interface BackupStorage {
  readonly location: BackupStorageLocation;
  /**
   * For S3, a Secret with `access-key` and `secret-key`. For gcp and azure, and under Argo CD, one with the plugin's
   * credentials file under `cloud`. It is required, except with workload identity.
   * @format dns-subdomain
   */
  readonly secretName?: string;
  /**
   * What to make that Secret from: the two keys, or the file. Or workload identity, which needs no Secret.
   * @default - you make the Secret
   * @secret
   */
  readonly credentials?: S3Keys | string | ExternalSecretRef | KeylessCredentials;
}

/** Velero on each member, with one bucket for all. */
export interface BackupConfig extends PluginChart, KuratorVersions {
  readonly storage: BackupStorage;
}

export interface BackupPart extends BackupConfig, FleetPart {}

/** @validated */
export interface BackupPluginProps extends BackupPart, AddonProps {}
