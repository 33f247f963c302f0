import { isIP } from 'node:net';
import { checkAzureIdentity, FORMATS, LONGEST_RELEASE_NAME, type Reporter } from '../../addon';
import { externalDnsName } from '../../components/external-dns/chart';
import type { DnsConfig } from './props';

const LONGEST_KEY = LONGEST_RELEASE_NAME - externalDnsName('').length;

export function checkDns({ zones }: DnsConfig, report: Reporter): void {
  for (const [key, zone] of Object.entries(zones)) {
    const field = report.at('zones', key);
    if (!FORMATS['dns-label'].test(key) || key.length > LONGEST_KEY || key === 'monitors') {
      field.error(
        `must have a key of at most ${LONGEST_KEY} lower-case letters, digits and inner dashes, other than monitors`,
        "choose one such as public, and give the zone's name as domain",
      );
    }
    const { targets } = zone;
    const isHostName = targets?.length === 1 && targets.every(FORMATS.hostname.test);
    if (targets && !isHostName && (targets.length === 0 || !targets.every(isIP))) {
      field.at('targets').error('must be IP addresses, or one host name');
    }
    if (zone.type === 'azureDns') checkAzureIdentity(zone.credentials, field.at('credentials'));
  }
}
