import type { Cloud, JsonObject, PodIdentity } from '../../addon';

type KeyRef = { readonly name: string; readonly key: string };

/** A bucket as its client sees it. The Secret is in the client's namespace. */
export interface Bucket {
  readonly name: string;
  /** `host[:port]`. */
  readonly endpoint: string;
  /** Plain HTTP. */
  readonly insecure: boolean;
  /** Absent when it is not known. */
  readonly region?: string;
  /** Whose protocol the client speaks. With keys that is always S3. */
  readonly cloud: Cloud;
  /** Exactly one of `keys` and `identity` is given. */
  readonly keys?: { readonly accessKeyId: KeyRef; readonly secretAccessKey: KeyRef };
  readonly identity?: PodIdentity;
  /** The units that make the bucket. */
  readonly dependsOn: readonly string[];
}

/** For a client that must sign for some region. Stores that have no regions accept it. */
export const FALLBACK_REGION = 'us-east-1';

/** Why `flotilla diff` stops at another endpoint or bucket. */
export const BUCKET_IS_NOT_COPIED =
  'What is stored stays in the old bucket and can no longer be read. Copy it to the new one first.';

export function bucketUrl({ insecure, endpoint }: Pick<Bucket, 'insecure' | 'endpoint'>): string {
  return `${insecure ? 'http' : 'https'}://${endpoint}`;
}

/**
 * The variables that every S3 library reads by itself. Keys never go into a config file, not even as `${VAR}`: those
 * are expanded before the file is parsed, so a key with `: ` or ` #` in it would not arrive whole.
 */
export function bucketEnv({ keys }: Bucket): JsonObject[] | undefined {
  return (
    keys && [
      { name: 'AWS_ACCESS_KEY_ID', valueFrom: { secretKeyRef: keys.accessKeyId } },
      { name: 'AWS_SECRET_ACCESS_KEY', valueFrom: { secretKeyRef: keys.secretAccessKey } },
    ]
  );
}

/** The storage account of a container on Azure. */
export function accountOf({ endpoint }: Bucket): string {
  return endpoint.split('.')[0] ?? '';
}

/** The values of the charts that have one service account, under `serviceAccount`. */
export function serviceAccountValues({ identity }: Bucket): JsonObject {
  return { serviceAccount: identity?.annotations && { annotations: identity.annotations } };
}
