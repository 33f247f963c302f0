import { didYouMean, type Reporter } from '../../addon';
import type { SubmarinerConfig } from './props';

const FIELDS = ['clusterCidrs', 'serviceCidrs', 'globalcidrs'] as const;
type Field = (typeof FIELDS)[number];

interface Range {
  readonly field: Field;
  readonly cluster: string;
  readonly text: string;
  readonly first: number;
  readonly last: number;
}

/** Checks that every member has ranges, that only members do, and that ranges which must be distinct do not overlap. */
export function checkRanges(config: SubmarinerConfig, members: readonly string[], report: Reporter): void {
  const globalnet = Object.keys(config.globalcidrs ?? {}).length > 0;
  const known = new Set(members);
  for (const field of FIELDS.filter((one) => globalnet || one !== 'globalcidrs')) {
    const given = config[field] ?? {};
    for (const cluster of Object.keys(given).filter((name) => !known.has(name))) {
      report.at(field, cluster).error('is not a member of the fleet', didYouMean(cluster, members));
    }
    const missing = members.filter((name) => !Object.hasOwn(given, name));
    if (missing.length > 0) report.at(field).error(`has no range for ${missing.join(', ')}`, 'give every member one');
  }
  const own = [...rangesOf(config, 'clusterCidrs'), ...rangesOf(config, 'serviceCidrs')];
  if (globalnet) {
    const global = rangesOf(config, 'globalcidrs');
    // With Globalnet, members may share their own ranges.
    reportOverlaps(
      [...global, ...own],
      (a, b) => a.cluster === b.cluster || [a, b].some((one) => one.field === 'globalcidrs'),
      'choose another range',
      report,
    );
  } else {
    reportOverlaps(
      own,
      () => true,
      'choose ranges that are apart, or give every member a range in globalcidrs',
      report,
    );
  }
}

function rangesOf(config: SubmarinerConfig, field: Field): Range[] {
  const { IPv4 } = require('ipaddr.js') as typeof import('ipaddr.js');
  const numberOf = (address: { toByteArray(): number[] }): number => Buffer.from(address.toByteArray()).readUInt32BE();
  return Object.entries(config[field] ?? {}).map(([cluster, text]) => ({
    field,
    cluster,
    text,
    first: numberOf(IPv4.networkAddressFromCIDR(text)),
    last: numberOf(IPv4.broadcastAddressFromCIDR(text)),
  }));
}

function reportOverlaps(
  ranges: readonly Range[],
  matters: (a: Range, b: Range) => boolean,
  fix: string,
  report: Reporter,
): void {
  for (const [index, range] of ranges.entries()) {
    const other = ranges.find(
      (one, at) => at < index && one.first <= range.last && range.first <= one.last && matters(one, range),
    );
    if (other)
      report
        .at(range.field, range.cluster)
        .error(`${range.text} overlaps ${other.field}.${other.cluster} (${other.text})`, fix);
  }
}
