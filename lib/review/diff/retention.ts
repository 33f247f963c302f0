import type { JsonValue } from '../../base/json';
import type { FieldChange } from './values';

const SECONDS = { ms: 1e-3, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 } as const;
const DURATION = /(\d+(?:\.\d+)?)(ms|s|m|h|d|w|y)/g;
const SIZE = /^(\d+(?:\.\d+)?) ?([KMGTPE]?)(i?)B?$/;

/**
 * Whether a change may shorten how long, or how much, data is kept. Like `changesVolume` it goes by the names that charts
 * and operators use. A value that comes or goes counts too, since the default that it stands against is not in the tree.
 */
export function shortensRetention({ path, before, after }: FieldChange): boolean {
  // The last two steps, for `retention.days` and for `env[RETENTION_HOURS].value`.
  const name = path.slice(-2).join('.');
  if (!/retention(?!.*(policy|enabled|count|worker|interval|delay))|^template\.ttl$/i.test(name)) return false;
  const [was, is] = [amountOf(before), amountOf(after)];
  if (was !== undefined && is !== undefined) return is < was;
  if (before === undefined) return is !== undefined && Number.isFinite(is);
  return after === undefined && was !== undefined;
}

/** Seconds or bytes. Zero, and a negative number, are how programs say "forever". */
function amountOf(value: JsonValue | undefined): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value);
  if (/^-\d/.test(text)) return Number.POSITIVE_INFINITY;
  const [, count, prefix = '', binary] = SIZE.exec(text) ?? [];
  const isDuration = text !== '' && text.replace(DURATION, '') === '';
  if (count === undefined && !isDuration) return undefined;
  const amount = isDuration
    ? [...text.matchAll(DURATION)].reduce((sum, [, n, unit]) => sum + Number(n) * SECONDS[unit as 's'], 0)
    : // Prometheus's GB is a power of two as well.
      Number(count) * (binary || text.endsWith('B') ? 1024 : 1000) ** ' KMGTPE'.indexOf(prefix || ' ');
  return amount || Number.POSITIVE_INFINITY;
}
