import type { Construct } from 'constructs';
import { isKeyless, keyedSecret, type Reporter, type SecretHandle, useSecret } from '../../addon';
import type { DnsZone } from './props';

/** The keys of each provider's Secret. Azure has workload identity alone. */
const KEYS: Readonly<Record<DnsZone['type'], readonly string[]>> = {
  route53: ['accessKeyId', 'secretAccessKey'],
  cloudDns: ['serviceAccountKey'],
  azureDns: [],
  cloudflare: ['apiToken'],
  rfc2136: ['tsigSecret'],
};

export const DEFAULT_AWS_REGION = 'us-east-1';
export const DEFAULT_TSIG_ALGORITHM = 'hmac-sha256';
export const DNS_PORT = 53;

export interface ZoneUse {
  readonly key: string;
  readonly zone: DnsZone;
  /** At the field that makes the Secret necessary. */
  readonly report: Reporter;
}

/** The zone's Secret in the namespace of a program that writes records; nothing with workload identity. */
export function useZoneSecret(
  scope: Construct,
  namespace: string,
  { key, zone: { type, credentials }, report }: ZoneUse,
): SecretHandle | undefined {
  if (isKeyless(credentials)) return undefined;
  const format = keyedSecret(`Credentials for the DNS zone ${key}`, KEYS[type]);
  return useSecret(scope, {
    namespace,
    name: `dns-${key}`,
    format,
    source: credentials,
    report,
  });
}
