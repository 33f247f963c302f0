import type { Construct } from 'constructs';
import {
  type ExternalSecretRef,
  isKeyless,
  type KeylessCredentials,
  type PodIdentity,
  podIdentityOf,
  type Reporter,
  type SecretFormat,
  useSecret,
} from '../../addon';

export const OBJSTORE_KEY = 'objstore.yml';

export interface S3Keys {
  readonly accessKey: string;
  readonly secretKey: string;
}

/** An S3 bucket, from which `objstore.yml` is put together. */
export interface ThanosBucket {
  readonly bucket: string;
  /** The host, with an optional port and no scheme. */
  readonly endpoint: string;
  /** @default - looked up */
  readonly region?: string;
  /**
   * Whether to speak plain HTTP.
   * @default false
   */
  readonly insecure?: boolean;
  /** @secret */
  readonly credentials: S3Keys | ExternalSecretRef | KeylessCredentials;
}

/** The Secret that holds Thanos' `objstore.yml`. You make it, unless `content` or `s3` is given. */
export interface ObjectStoreConfig {
  /** @format dns-subdomain */
  readonly secretName: string;
  /**
   * The whole file.
   * @secret
   */
  readonly content?: string | ExternalSecretRef;
  readonly s3?: ThanosBucket;
  /**
   * Workload identity, for a file that holds no key, on any cloud.
   * @default - the keys in the file
   */
  readonly credentials?: KeylessCredentials;
}

const COMMON = { description: "Thanos' object store configuration", shared: 'thanos-objstore' };

const WHOLE_FILE: SecretFormat<'content'> = { ...COMMON, parts: { content: {} }, keys: { [OBJSTORE_KEY]: 'content' } };

function composed({ bucket, endpoint, region, insecure }: ThanosBucket): SecretFormat<keyof S3Keys> {
  const file = (accessKey: string, secretKey: string, quote: (value: unknown) => string): string =>
    [
      'type: S3',
      'config:',
      ...Object.entries({ bucket, endpoint, region, insecure })
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => `  ${key}: ${quote(value)}`),
      `  access_key: ${accessKey}`,
      `  secret_key: ${secretKey}\n`,
    ].join('\n');
  const quoteForTemplate = (value: unknown): string => JSON.stringify(value).replaceAll('{', '\\u007b');
  return {
    ...COMMON,
    parts: { accessKey: {}, secretKey: {} },
    keys: {
      [OBJSTORE_KEY]: {
        compose: ({ accessKey, secretKey }) =>
          file(JSON.stringify(accessKey), JSON.stringify(secretKey), JSON.stringify),
        template: file('{{ .accessKey | toJson }}', '{{ .secretKey | toJson }}', quoteForTemplate),
      },
    },
  };
}

/** Lists the Secret in a namespace, and makes it if its content is given. */
export function useObjectStore(
  scope: Construct,
  namespace: string,
  config: ObjectStoreConfig,
  report: Reporter,
): string {
  const { secretName: name, content, s3 } = config;
  const use = { namespace, name };
  if (!s3) useSecret(scope, { ...use, format: WHOLE_FILE, source: content, report });
  else if (isKeyless(s3.credentials)) {
    const { credentials: _, ...place } = s3;
    useSecret(scope, { ...use, format: WHOLE_FILE, source: JSON.stringify({ type: 'S3', config: place }), report });
  } else {
    useSecret(scope, { ...use, format: composed(s3), source: s3.credentials, report: report.at('s3', 'credentials') });
  }
  return name;
}

export function objectStoreIdentity({ credentials, s3 }: ObjectStoreConfig): PodIdentity | undefined {
  return podIdentityOf(credentials ?? s3?.credentials);
}
