import type { Construct } from 'constructs';
import { type Cloud, isKeyless, podIdentityOf, type Reporter, type SecretFormat, useSecret } from '../../addon';
import type { Bucket } from './bucket';
import type { ExternalEndpoint, ObjectStorageChoice } from './props';

const S3_KEYS: SecretFormat<'accessKeyId' | 'secretAccessKey'> = {
  description: 'The keys of an S3 account that may read, write and delete in the bucket',
  parts: { accessKeyId: {}, secretAccessKey: {} },
  keys: { accessKeyId: 'accessKeyId', secretAccessKey: 'secretAccessKey' },
  renamable: true,
};

function regionOf({ region, endpoint = '' }: ExternalEndpoint): string | undefined {
  return region || /(?:^|\.)s3[.-](?:[a-z]+\.)?([a-z]{2}(?:-[a-z]+)+-\d+)\.amazonaws\.com/.exec(endpoint)?.[1];
}

/** Google and Azure take workload identity only through their own protocols. */
function cloudOf(endpoint: string): Cloud {
  if (endpoint === 'storage.googleapis.com') return 'gcp';
  return /^\w+\.blob\.core\.windows\.net$/.test(endpoint) ? 'azure' : 'aws';
}

interface ExternalBucketUse {
  readonly namespace: string;
  readonly secretName: string;
  /** At the `externalEndpoint` field. */
  readonly report: Reporter;
}

/** The user's own bucket, once `checkObjectStorage` has passed it. */
export function externalBucket(scope: Construct, config: ExternalEndpoint, use: ExternalBucketUse): Bucket {
  const { endpoint = '', bucketName = '', insecure = false, credentials, accessKeyId, secretAccessKey } = config;
  const place = { name: bucketName, endpoint, insecure, region: regionOf(config), dependsOn: [] };
  if (isKeyless(credentials)) {
    const cloud = cloudOf(endpoint);
    return { ...place, cloud, identity: podIdentityOf(credentials, cloud) };
  }
  const secret = useSecret(scope, {
    namespace: use.namespace,
    name: use.secretName,
    format: S3_KEYS,
    source: credentials ?? { accessKeyId, secretAccessKey },
    report: credentials ? use.report.at('credentials') : use.report,
  });
  const keys = { accessKeyId: secret.keyRef('accessKeyId'), secretAccessKey: secret.keyRef('secretAccessKey') };
  return { ...place, cloud: 'aws', keys };
}

/** Warns of the settings of a backend that is not the chosen one. `report` is at the block that holds both. */
export function checkUnusedBackend(
  name: string,
  settings: object | undefined,
  backend: string,
  report: Reporter,
): void {
  // Templates of furyctl.yaml have the block with every field empty.
  if (backend === name || !Object.values(settings ?? {}).some(Boolean)) return;
  report.at(name).warn(`has no effect, because backend is ${backend}`, `set backend: ${name} beside it, or remove it`);
}

/** The rules of a block with `backend` and `externalEndpoint`, at which `report` is. */
export function checkObjectStorage(
  { backend = 'minio', externalEndpoint }: ObjectStorageChoice = {},
  report: Reporter,
): void {
  checkUnusedBackend('externalEndpoint', externalEndpoint, backend, report);
  if (backend !== 'externalEndpoint') return;
  const block = report.at('externalEndpoint');
  if (externalEndpoint) checkExternalEndpoint(externalEndpoint, block);
  else block.error('is required when backend is externalEndpoint', 'add it, with endpoint and bucketName');
}

export function checkExternalEndpoint(externalEndpoint: ExternalEndpoint, block: Reporter): void {
  const { endpoint, bucketName, region, credentials, accessKeyId, secretAccessKey } = externalEndpoint;
  if (!endpoint) {
    block.at('endpoint').error('is required', 'give the host of your S3, such as s3.eu-west-1.amazonaws.com');
  } else if (!/^[a-z0-9]([-a-z0-9._]*[a-z0-9.])?(:\d{1,5})?$/i.test(endpoint)) {
    // Not quoted: a URL may hold the keys.
    const fix = endpoint.includes('://') ? 'leave out the scheme; insecure: true chooses plain HTTP' : undefined;
    block.at('endpoint').error('must be a host name or IPv4 address with an optional port, and nothing else', fix);
  } else if (!URL.canParse(`https://${endpoint}`) || /:0+$/.test(endpoint)) {
    block.at('endpoint').error(`has an address or a port that cannot exist: "${endpoint}"`);
  }
  if (!bucketName) {
    block.at('bucketName').error('is required', 'name a bucket that exists');
  } else if (!/^[a-z0-9][-\w.]{2,254}$/i.test(bucketName)) {
    block.at('bucketName').error(`must be at least 3 letters, digits, dots or dashes, not "${bucketName}"`);
  }
  if (region && !/^[a-z][-\w]*$/i.test(region)) {
    block.at('region').error(`must be a name such as eu-west-1, not "${region}"`);
  }
  if (cloudOf(endpoint ?? '') === 'azure' && !isKeyless(credentials)) {
    block.at('credentials').error('must be workloadIdentity for Azure, which does not speak S3');
  } else if (credentials && (accessKeyId || secretAccessKey)) {
    block.at('credentials').error('cannot be given beside accessKeyId or secretAccessKey', 'keep one of the two forms');
  } else if (!accessKeyId !== !secretAccessKey) {
    const [missing, given] = accessKeyId ? ['secretAccessKey', 'accessKeyId'] : ['accessKeyId', 'secretAccessKey'];
    block.at(missing).error(`is required beside ${given}`, 'give both, or neither and make the Secret yourself');
  }
}
