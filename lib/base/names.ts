import { createHash } from 'node:crypto';

const LONGEST = 63;
const HASH_LENGTH = 8;

/** Joins names into a DNS label. The result is stored in clusters, so this must never change. */
export function labelOf(...names: readonly string[]): string {
  const whole = names.join('-');
  const label = whole
    .toLowerCase()
    .replace(/[^a-z0-9-]+/g, '-')
    .replace(/^-+|-+$/g, '');
  if (label.length <= LONGEST) return label;
  const hash = createHash('sha256').update(whole).digest('hex').slice(0, HASH_LENGTH);
  return `${label.slice(0, LONGEST - HASH_LENGTH - 1)}-${hash}`;
}

/** Shortens a name as Flux does: its start, and twelve digits of its hash. */
export function shorten(name: string, longest: number): string {
  if (name.length <= longest) return name;
  return `${name.slice(0, longest - 13)}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
}
