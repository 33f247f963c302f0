import { type JsonObject, KEEP_ON_UNINSTALL, type Placement, parseImage, preferApart } from '../../addon';
import type { MinioImages, MinioMode } from './chart';

export interface MinioBucket {
  readonly name: string;
  /** @default - objects are kept */
  readonly expiryDays?: number;
}

export interface MinioOptions {
  readonly name: string;
  readonly mode: MinioMode;
  readonly buckets: readonly MinioBucket[];
  readonly images: MinioImages;
  readonly secretName: string;
  readonly storageSize: string;
  readonly storageClass?: string;
  readonly placement: Placement;
}

export function minioValues(options: MinioOptions): JsonObject {
  const { name, mode, buckets, images, placement, storageClass } = options;
  return {
    fullnameOverride: name,
    mode,
    ...(mode === 'distributed'
      ? { replicas: 3, drivesPerNode: 2, affinity: preferApart({ app: 'minio', release: name }) }
      : // A second pod could not mount the volume that the first still holds.
        { deploymentUpdate: { type: 'Recreate' } }),
    image: imageValues(images.server),
    mcImage: imageValues(images.client),
    existingSecret: options.secretName,
    // The chart's default is an administrator with a published password.
    users: [],
    buckets: buckets.map((bucket) => ({ name: bucket.name })),
    persistence: {
      size: options.storageSize,
      storageClass,
      annotations: mode === 'standalone' ? KEEP_ON_UNINSTALL : undefined,
    },
    serviceAccount: { name },
    ...placement,
    postJob: { ...placement, securityContext: { enabled: true } },
  };
}

function imageValues(reference: string): JsonObject {
  const { repository, tag, digest } = parseImage(reference);
  return { repository, tag: digest ? `${tag}@${digest}` : tag };
}
