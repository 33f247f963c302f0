import type { Construct } from 'constructs';
import { environmentOf, type Reporter } from '../../addon';
import type { Bucket } from './bucket';
import { checkObjectStorage, externalBucket } from './external-bucket';
import { checkMinio, Minio, type MinioProps } from './minio';
import type { MinioConfig, ObjectStorageChoice } from './props';

/** The bucket of a module's program: the user's own, or one of the same name in a MinIO that is made for it. */
export function useBucket(
  scope: Construct,
  /** The program's block in the module's props, which lies beside the block `minio`. */
  program: string,
  { backend, externalEndpoint }: ObjectStorageChoice = {},
  minio: Omit<MinioProps, 'buckets' | 'report'>,
): Bucket {
  const { report } = environmentOf(scope);
  if (backend === 'externalEndpoint' && externalEndpoint) {
    const use = {
      namespace: minio.namespace,
      secretName: `${program}-s3`,
      report: report.at(program, 'externalEndpoint'),
    };
    return externalBucket(scope, externalEndpoint, use);
  }
  return new Minio(scope, { ...minio, buckets: [{ name: program }], report: report.at('minio') }).bucket(program);
}

/** The rules of what `useBucket` reads. `report` is at the module. */
export function checkBucket(
  program: string,
  choice: ObjectStorageChoice | undefined,
  minio: MinioConfig | undefined,
  report: Reporter,
): void {
  checkObjectStorage(choice, report.at(program));
  if (choice?.backend !== 'externalEndpoint') checkMinio(minio, report.at('minio'));
}
