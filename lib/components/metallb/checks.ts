import { BlockList, isIP } from 'node:net';
import { FORMATS, type Reporter } from '../../addon';
import type { MetalLbConfig } from './props';

interface AddressRange {
  readonly first: string;
  readonly family: 'ipv4' | 'ipv6';
  readonly members: BlockList;
}

/** Reports what MetalLB's webhook would refuse, or what would leave an address unreachable. */
export function checkMetalLb({ pools, peers = {} }: MetalLbConfig, report: Reporter): void {
  if (Object.keys(pools).length === 0) report.at('pools').error('is empty, so no Service would get an address');
  for (const [field, entries] of Object.entries({ pools, peers })) {
    for (const name of Object.keys(entries).filter((one) => !FORMATS['dns-label'].test(one))) {
      report.at(field, name).error(`must have ${FORMATS['dns-label'].expected}`);
    }
  }
  for (const [name, { address }] of Object.entries(peers)) {
    if (!isIP(address)) report.at('peers', name, 'address').error(`must be an IP address, not "${address}"`);
  }
  const overBgp = Object.keys(pools).find((name) => pools[name]?.protocol === 'bgp');
  if (overBgp && Object.keys(peers).length === 0) {
    report.at('pools', overBgp, 'protocol').error('is bgp, but there is no router to announce it to', 'add peers');
  } else if (!overBgp && Object.keys(peers).length > 0) {
    report.at('peers').warn('are told of no address', "set a pool's protocol to bgp");
  }
  checkAddresses(pools, report.at('pools'));
}

function checkAddresses(pools: MetalLbConfig['pools'], report: Reporter): void {
  const earlier = new Map<AddressRange, string>();
  for (const [name, { addresses, protocol }] of Object.entries(pools)) {
    for (const [index, text] of addresses.entries()) {
      const field = report.at(name, 'addresses', index);
      const range = parseRange(text);
      if (!range) {
        const fix = isIP(text) ? `write ${text}-${text} for one address` : undefined;
        field.error(`must be a range such as 192.0.2.0/28 or 192.0.2.10-192.0.2.19, not "${text}"`, fix);
        continue;
      }
      if (protocol === 'bgp' && range.family === 'ipv6')
        field.error("is IPv6, which MetalLB's own BGP cannot announce");
      const [, other] = [...earlier].find(([one]) => startsIn(one, range) || startsIn(range, one)) ?? [];
      if (other) field.error(`overlaps ${other}`);
      earlier.set(range, `${text} of the pool ${name}`);
    }
  }
}

function startsIn({ first, family }: AddressRange, { members }: AddressRange): boolean {
  return members.check(first, family);
}

function parseRange(text: string): AddressRange | undefined {
  const [first = '', last = '', ...rest] = text.split(/[-/]/).map((part) => part.trim());
  const family = isIP(first) === 6 ? 'ipv6' : 'ipv4';
  const members = new BlockList();
  if (FORMATS.cidr.test(text)) {
    members.addSubnet(first, Number(last), family);
    const { IPv4, IPv6 } = require('ipaddr.js') as typeof import('ipaddr.js');
    return { first: (family === 'ipv4' ? IPv4 : IPv6).networkAddressFromCIDR(text).toString(), family, members };
  }
  if (text.includes('/') || rest.length > 0) return undefined;
  try {
    members.addRange(first, last, family);
    return { first, family, members };
  } catch {
    // An end is no address of the family, or the first is above the last.
    return undefined;
  }
}
