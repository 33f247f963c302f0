import { isIPv6 } from 'node:net';
import type { Construct } from 'constructs';
import type { JsonObject, SecretHandle } from '../../addon';
import {
  DEFAULT_AWS_REGION,
  DEFAULT_TSIG_ALGORITHM,
  DNS_PORT,
  useZoneSecret,
  type ZoneUse,
} from '../external-dns/credentials';
import type { DnsZone } from '../external-dns/props';
import { CERT_MANAGER_NAMESPACE } from './chart';

/** The issuer's solver for a zone of the dns module. It answers for `dnsNames` alone, or else for the whole zone. */
export function dnsSolver(scope: Construct, use: ZoneUse, dnsNames?: readonly string[]): JsonObject {
  const { domain } = use.zone;
  return {
    selector: dnsNames ? { dnsNames } : domain && { dnsZones: [domain] },
    dns01: providerOf(use.zone, useZoneSecret(scope, CERT_MANAGER_NAMESPACE, use)),
  };
}

function providerOf(zone: DnsZone, secret: SecretHandle | undefined): JsonObject {
  switch (zone.type) {
    case 'route53':
      return {
        route53: {
          region: zone.region ?? DEFAULT_AWS_REGION,
          hostedZoneID: zone.hostedZoneId,
          accessKeyIDSecretRef: secret?.keyRef('accessKeyId'),
          secretAccessKeySecretRef: secret?.keyRef('secretAccessKey'),
        },
      };
    case 'cloudDns':
      return { cloudDNS: { project: zone.project, serviceAccountSecretRef: secret?.keyRef('serviceAccountKey') } };
    case 'azureDns':
      return {
        azureDNS: {
          subscriptionID: zone.subscriptionId,
          resourceGroupName: zone.resourceGroup,
          hostedZoneName: zone.domain,
        },
      };
    case 'cloudflare':
      return { cloudflare: { apiTokenSecretRef: secret?.keyRef('apiToken') } };
    case 'rfc2136':
      return {
        rfc2136: {
          nameserver: `${isIPv6(zone.host) ? `[${zone.host}]` : zone.host}:${zone.port ?? DNS_PORT}`,
          tsigKeyName: zone.tsigKeyName,
          tsigAlgorithm: (zone.tsigAlgorithm ?? DEFAULT_TSIG_ALGORITHM).replace('-', '').toUpperCase(),
          tsigSecretSecretRef: secret?.keyRef('tsigSecret'),
        },
      };
  }
}
