import type { Construct } from 'constructs';
import {
  environmentOf,
  isSecretReference,
  type Reporter,
  type SecretHandle,
  type SecretPart,
  useSecret,
} from '../../addon';
import type { PomeriumConfig, PomeriumSecrets } from './props';

const SECRET_NAME = 'pomerium-env';
const CLIENT_SECRET = 'IDP_CLIENT_SECRET';

const RANDOM_KEY: SecretPart = {
  generate: 'base64-32-bytes',
  problem: (text) =>
    /^[A-Za-z0-9+/]{43}=$/.test(text) ? undefined : 'is not 32 bytes in base64, so Pomerium will not start',
};

const PARTS: Record<keyof PomeriumSecrets, SecretPart> = {
  COOKIE_SECRET: RANDOM_KEY,
  IDP_CLIENT_SECRET: { generate: 'alphanumeric' },
  SHARED_SECRET: RANDOM_KEY,
  SIGNING_KEY: {
    generate: 'ec-p256-base64',
    problem: (text) =>
      `${text}${Buffer.from(text, 'base64')}`.includes('PRIVATE KEY-----')
        ? undefined
        : 'is not a PEM private key or its base64, so Pomerium cannot sign',
  },
};

export const SECRET_VARIABLES = Object.keys(PARTS) as (keyof PomeriumSecrets)[];

type Source = PomeriumConfig['secrets'];

/** By cluster, so that no two clusters are given the same keys. */
function sharedGroup(scope: Construct): string {
  return [environmentOf(scope).cluster, SECRET_NAME].filter(Boolean).join('/');
}

export function usePomeriumSecrets(
  scope: Construct,
  namespace: string,
  source: Source,
  report: Reporter,
): SecretHandle {
  const format = {
    description: "Pomerium's keys, and its password at Dex",
    parts: PARTS,
    keys: Object.fromEntries(SECRET_VARIABLES.map((name) => [name, name])),
    renamable: true,
    shared: sharedGroup(scope),
  };
  return useSecret(scope, { namespace, name: SECRET_NAME, format, source, report });
}

/** Pomerium's client secret, and none of its keys, in the namespace of the identity provider. */
export function useClientSecret(
  scope: Construct,
  namespace: string,
  source: Source,
  report: Reporter,
): ReturnType<SecretHandle['keyRef']> {
  const format = {
    description: "Pomerium's password at Dex, the same as in the namespace pomerium",
    parts: { [CLIENT_SECRET]: PARTS[CLIENT_SECRET] },
    keys: { [CLIENT_SECRET]: CLIENT_SECRET } as const,
    renamable: true,
    shared: sharedGroup(scope),
  };
  const use = { namespace, name: SECRET_NAME, format, source: clientSecretOf(source), report };
  return useSecret(scope, use).keyRef(CLIENT_SECRET);
}

function clientSecretOf(source: Source): Source {
  if (!isSecretReference(source)) return source;
  if ('name' in source)
    return { name: source.name, keys: { [CLIENT_SECRET]: source.keys?.[CLIENT_SECRET] ?? CLIENT_SECRET } };
  const properties = { [CLIENT_SECRET]: source.externalSecret.properties?.[CLIENT_SECRET] ?? CLIENT_SECRET };
  return { externalSecret: { ...source.externalSecret, properties } };
}
