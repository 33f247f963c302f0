import type { Construct } from 'constructs';
import {
  engineCapabilities,
  environmentOf,
  type JsonObject,
  type KeylessCredentials,
  type SecretFormat,
  secretValues,
  useSecret,
} from '../../addon';
import type { VeleroPlugin } from '../../components/velero/chart';
import { AWS_KEY, awsCredentialsFile, CREDENTIALS_FILE } from '../../components/velero/credentials';
import type { BackupStorage } from './props';

export const BACKUP_NAMESPACE = 'velero';

/** What the chart makes from the user's Secret. */
const MADE_SECRET = 'velero-cloud-credentials';

const TWO_KEYS: SecretFormat<'accessKey' | 'secretKey'> = {
  description: 'The keys of the backup bucket',
  parts: { accessKey: AWS_KEY, secretKey: AWS_KEY },
  keys: { 'access-key': 'accessKey', 'secret-key': 'secretKey' },
};

/** For an engine that cannot put a Secret into a chart's values. */
const KEYS_AS_FILE: SecretFormat<'accessKey' | 'secretKey'> = {
  ...TWO_KEYS,
  description: `${TWO_KEYS.description}, as an AWS credentials file`,
  keys: { cloud: { compose: ({ accessKey, secretKey }) => awsCredentialsFile(accessKey, secretKey) } },
};

const SERVICE_ACCOUNT_FIELDS = [
  'type',
  'project_id',
  'private_key_id',
  'private_key',
  'client_email',
  'client_id',
  'auth_uri',
  'token_uri',
  'auth_provider_x509_cert_url',
  'client_x509_cert_url',
  'universe_domain',
];

export interface Credentials {
  /** The Secret on the member that has the file. */
  readonly secretName: string;
  /** Where the chart has to make that Secret: its template, and what Flux is to put into the values for it. */
  readonly made?: { readonly object: JsonObject; readonly valuesFrom: readonly JsonObject[] };
}

/** Velero reads a file. Where the user's Secret is not that file or is on the hub, the chart makes one from it. */
export function useCredentials(
  scope: Construct,
  plugin: VeleroPlugin,
  name: string,
  source: Exclude<BackupStorage['credentials'], KeylessCredentials>,
): Credentials {
  const { report, drivenBy } = environmentOf(scope);
  const use = { namespace: BACKUP_NAMESPACE, name, report: report.at('storage', 'credentials') };
  const from = (valuesKey: string, targetPath?: string): JsonObject => ({
    kind: 'Secret',
    name,
    valuesKey,
    targetPath,
  });
  if (plugin === 'aws' && engineCapabilities(scope)?.installsWithHelm === false) {
    return { secretName: useSecret(scope, { ...use, format: KEYS_AS_FILE, source }).name };
  }
  if (plugin === 'aws') {
    const paths = { accessKey: 'fleetAccessKey', secretKey: 'fleetSecretKey' };
    const file = awsCredentialsFile('{{ .Values.fleetAccessKey }}', '{{ .Values.fleetSecretKey }}');
    return made({ stringData: { cloud: file } }, ...secretValues(scope, { ...use, format: TWO_KEYS, source }, paths));
  }
  useSecret<string>(scope, {
    ...use,
    format: CREDENTIALS_FILE,
    source: source as Exclude<typeof source, { accessKey: string }>,
  });
  if (drivenBy === undefined) return { secretName: name };
  if (plugin === 'azure')
    return made({ data: { cloud: '{{ .Values.fleetCloud | default "" | b64enc }}' } }, from('cloud', 'fleetCloud'));
  // A `targetPath` would cut JSON at its first comma, so the key file is merged over the values and picked out again.
  const fields = SERVICE_ACCOUNT_FIELDS.map((field) => `"${field}"`).join(' ');
  return made({ data: { cloud: `{{ pick .Values ${fields} | toJson | b64enc }}` } }, from('cloud'));
}

function made(content: JsonObject, ...valuesFrom: JsonObject[]): Credentials {
  const metadata = { name: MADE_SECRET, namespace: BACKUP_NAMESPACE };
  return {
    secretName: MADE_SECRET,
    made: { object: { apiVersion: 'v1', kind: 'Secret', metadata, ...content }, valuesFrom },
  };
}
