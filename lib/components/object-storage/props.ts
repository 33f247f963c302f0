import type { KeylessCredentials, PackageProps, SecretReference } from '../../addon';

/** An S3-compatible bucket that you run or rent. The bucket must exist. */
export interface ExternalEndpoint {
  /** The host, with an optional port and no scheme. It is required when this backend is chosen. */
  readonly endpoint?: string;
  /** It is required when this backend is chosen. */
  readonly bucketName?: string;
  /**
   * The region that requests are signed for.
   * @default - the one in an AWS endpoint's name; or else the bucket is asked, or us-east-1 by a client that cannot ask
   */
  readonly region?: string;
  /**
   * Whether to speak plain HTTP. It does not mean TLS without verification.
   * @default false
   */
  readonly insecure?: boolean;
  /**
   * @default - taken from `credentials`
   * @secret
   */
  readonly accessKeyId?: string;
  /**
   * @default - taken from `credentials`
   * @secret
   */
  readonly secretAccessKey?: string;
  /**
   * A Secret with the keys `accessKeyId` and `secretAccessKey`, in place of those two fields. Or workload identity, with
   * which `endpoint` may also be `storage.googleapis.com` or `<account>.blob.core.windows.net`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: SecretReference | KeylessCredentials;
}

/** Where a program keeps its objects. */
export interface ObjectStorageChoice {
  /**
   * A MinIO in the cluster, or your own S3. Data is not copied when this changes.
   * @default 'minio'
   */
  readonly backend?: 'minio' | 'externalEndpoint';
  /** Read only when `backend` names it, and otherwise a warning. */
  readonly externalEndpoint?: ExternalEndpoint;
}

export interface UserCredentials {
  /** @default - `minio` for MinIO, `admin` for Grafana */
  readonly username?: string;
  /** @default - none: the Secret is listed as required */
  readonly password?: string;
}

/** A MinIO in the cluster. */
export interface MinioConfig extends PackageProps {
  /**
   * The size of each volume. A module's MinIO has six: two for each of three pods. Under the profile `small` it has one.
   * @default '20Gi'
   * @format quantity
   */
  readonly storageSize?: string;
  /**
   * The account that the console and every client use. A referenced Secret has `rootUser` and `rootPassword`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly rootUser?: UserCredentials | SecretReference;
  /**
   * The server's image, with its tag.
   * @default - a community build, since MinIO no longer publishes any
   */
  readonly image?: string;
  /**
   * The image of `mc`, which makes the buckets, with its tag.
   * @default - a community build
   */
  readonly clientImage?: string;
}
