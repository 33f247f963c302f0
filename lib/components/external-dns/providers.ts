import type { JsonObject, JsonValue, SecretHandle } from '../../addon';
import { DEFAULT_AWS_REGION, DEFAULT_TSIG_ALGORITHM, DNS_PORT } from './credentials';
import type { DnsZone } from './props';

/** How external-dns is told of a provider. */
export interface ProviderSettings {
  readonly name: string;
  readonly flags?: Readonly<Record<string, JsonValue | undefined>>;
  readonly env?: readonly JsonObject[];
  /** The source of a volume, which is mounted at `CONFIG_FOLDER`. */
  readonly volume?: JsonObject;
  /** A file for that volume, which holds no secret. */
  readonly file?: { readonly name: string; readonly content: string };
}

export const CONFIG_FOLDER = '/etc/external-dns';

/** `secret` is absent with workload identity. */
export function providerSettings(zone: DnsZone, secret: SecretHandle | undefined): ProviderSettings {
  const { visibility = 'public' } = zone;
  const fromSecret = (variables: Readonly<Record<string, string>>): JsonObject[] =>
    Object.entries(variables).flatMap(([name, key]) =>
      secret ? [{ name, valueFrom: { secretKeyRef: secret.keyRef(key) } }] : [],
    );
  switch (zone.type) {
    case 'route53':
      return {
        name: 'aws',
        flags: { 'aws-zone-type': visibility, 'zone-id-filter': zone.hostedZoneId },
        env: [
          { name: 'AWS_DEFAULT_REGION', value: zone.region ?? DEFAULT_AWS_REGION },
          ...fromSecret({ AWS_ACCESS_KEY_ID: 'accessKeyId', AWS_SECRET_ACCESS_KEY: 'secretAccessKey' }),
        ],
      };
    case 'cloudDns':
      return {
        name: 'google',
        flags: { 'google-project': zone.project, 'google-zone-visibility': visibility },
        env: secret && [{ name: 'GOOGLE_APPLICATION_CREDENTIALS', value: `${CONFIG_FOLDER}/key.json` }],
        volume: secret && {
          secret: { secretName: secret.name, items: [{ key: secret.key('serviceAccountKey'), path: 'key.json' }] },
        },
      };
    case 'azureDns':
      return {
        name: visibility === 'private' ? 'azure-private-dns' : 'azure',
        flags: {
          'azure-config-file': `${CONFIG_FOLDER}/azure.json`,
          'azure-subscription-id': zone.subscriptionId,
          'azure-resource-group': zone.resourceGroup,
        },
        // No flag turns workload identity on.
        file: { name: 'azure.json', content: JSON.stringify({ useWorkloadIdentityExtension: true }) },
      };
    case 'cloudflare':
      return { name: 'cloudflare', env: fromSecret({ CF_API_TOKEN: 'apiToken' }) };
    case 'rfc2136':
      return {
        name: 'rfc2136',
        flags: {
          'rfc2136-host': zone.host,
          'rfc2136-port': zone.port ?? DNS_PORT,
          'rfc2136-zone': zone.domain,
          'rfc2136-tsig-keyname': zone.tsigKeyName,
          'rfc2136-tsig-secret-alg': zone.tsigAlgorithm ?? DEFAULT_TSIG_ALGORITHM,
          // Without a zone transfer it sees no record, and so no owner, and would write over anyone's.
          'rfc2136-tsig-axfr': true,
        },
        env: fromSecret({ EXTERNAL_DNS_RFC2136_TSIG_SECRET: 'tsigSecret' }),
      };
  }
}
