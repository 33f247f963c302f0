import { isIP, isIPv4, isIPv6 } from 'node:net';
import { parseHostPort } from '../host-port';
import { isCron } from './cron';
import { isGoDuration, isPrometheusDuration } from './durations';

/** A kind of text that a TSDoc `@format` tag can ask for, checked as the program that consumes it parses it. */
export interface TextFormat {
  /** Completes "must be ...". */
  readonly expected: string;
  readonly test: (text: string) => boolean;
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const DNS_LABEL = new RegExp(`^${LABEL}$`);
const DNS_SUBDOMAIN = new RegExp(`^${LABEL}(\\.${LABEL})*$`);

export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

export function isDnsSubdomain(text: string): boolean {
  return text.length <= 253 && DNS_SUBDOMAIN.test(text);
}

export function isVersionRange(version: string): boolean {
  const { validRange } = require('semver') as typeof import('semver');
  // Helm also takes commas, "!=" and a pre-release of a short version, as in "*-0", which npm's syntax lacks.
  const range = version
    .replaceAll(',', ' ')
    .replaceAll('!=', '=')
    .replace(/(?<=[\d*xX])-[\w.-]+/g, '');
  return validRange(range, { loose: true }) !== null;
}

function isHostname(text: string): boolean {
  return text.length <= 253 && text.split('.').every(isDnsLabel) && !isIPv4(text);
}

function isCidr(text: string, isAddress: (address: string) => boolean, bits: number): boolean {
  const match = /^([^/%]+)\/(0|[1-9]\d*)$/.exec(text);
  return match !== null && isAddress(match[1] ?? '') && Number(match[2]) <= bits;
}

function isDate(text: string): boolean {
  // Date rolls 30 February over into March, so the day has to survive the round trip.
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

const CRON_EXPECTED = 'a cron schedule of five fields (weekdays 0 to 6) such as "0 1 * * *", or one such as @daily';

export const FORMATS = formats({
  'dns-label': {
    expected: 'a name of at most 63 lower-case letters, digits and inner dashes',
    test: isDnsLabel,
  },
  'dns-subdomain': {
    expected: 'a name of at most 253 lower-case letters, digits and inner dashes or dots',
    test: isDnsSubdomain,
  },
  hostname: {
    expected: 'a lower-case host name such as apps.example.com, with no scheme, port or path',
    test: isHostname,
  },
  host: {
    expected: 'a host name or an IP address',
    test: (text) => isIP(text) > 0 || isDnsSubdomain(text.toLowerCase()),
  },
  'host-port': {
    expected: 'a host name or IP address with an optional port, and no scheme',
    test: (text) => parseHostPort(text) !== undefined,
  },
  'aws-region': {
    expected: 'an AWS region such as eu-west-1',
    test: (text) => /^[a-z]{2,4}(-[a-z]+)+-\d+$/.test(text),
  },
  email: {
    expected: 'an e-mail address such as ops@example.com',
    test: (text) => /^[^\s@<>,;]+@[^\s@<>,;.]+(\.[^\s@<>,;.]+)*$/.test(text),
  },
  'chart-version': {
    expected: 'a version or a range such as 1.2.3 or 1.x',
    test: (text) => text.trim() !== '' && isVersionRange(text),
  },
  date: { expected: 'a date written as YYYY-MM-DD', test: isDate },
  cidr: {
    expected: 'an address range such as 10.0.0.0/16 or fd00::/64',
    test: (text) => isCidr(text, isIPv4, 32) || isCidr(text, isIPv6, 128),
  },
  'ipv4-cidr': { expected: 'an IPv4 range such as 10.0.0.0/16', test: (text) => isCidr(text, isIPv4, 32) },
  quantity: {
    expected: 'a Kubernetes quantity such as 500m, 2 or 10Gi',
    test: (text) => /^\+?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?$/.test(text),
  },
  'go-duration': {
    expected: 'a duration in h, m, s or ms such as 720h or 1h30m (there is no unit for days)',
    test: isGoDuration,
  },
  'prometheus-duration': {
    expected: 'a duration in whole y, w, d, h, m, s or ms, the largest first, such as 30d or 1h30m',
    test: isPrometheusDuration,
  },
  'prometheus-size': {
    expected: 'a size that ends in B, such as 120GB or 512MiB',
    test: (text) => /^(0|(\d*\.)?\d+([KMGTEP]i?)?B)$/.test(text),
  },
  cron: { expected: CRON_EXPECTED, test: isCron },
  'zoned-cron': {
    expected: `${CRON_EXPECTED}, which may follow CRON_TZ=<zone>`,
    test: (text) => isCron(text.replace(/^(CRON_)?TZ=\S+ +/, '')),
  },
  registry: {
    expected: 'a registry host with an optional port and path and no scheme, such as mirror.example.com/cache',
    test: (text) => /^[A-Za-z0-9][A-Za-z0-9.-]*(:\d+)?(\/[a-z0-9._-]+)*\/?$/.test(text),
  },
  url: {
    expected: 'a URL with a scheme and a host, such as https://example.com/path',
    test: (text) => /^[a-z][a-z0-9+.-]*:\/\/[^\s/]\S*$/i.test(text) && URL.canParse(text),
  },
});

function formats<Name extends string>(table: Record<Name, TextFormat>): Readonly<Record<Name, TextFormat>> {
  return table;
}

export function formatNamed(name: string): TextFormat {
  const format = (FORMATS as Record<string, TextFormat | undefined>)[name];
  if (!format) throw new Error(`@format ${name} is not one of ${Object.keys(FORMATS).join(', ')}`);
  return format;
}
