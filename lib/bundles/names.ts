import { createHash } from 'node:crypto';
import { posix } from 'node:path';

const LONGEST = 53;

/** The name that Rancher Fleet makes of a path, for a bundle and for its release. Running releases go by it. */
export function fleetName(...steps: readonly string[]): string {
  const input = posix.join(...steps).replace(/(?<=.)\/$/, '');
  const joined = input.replaceAll('/', '-');
  const marked = /[^a-z0-9-]/.test(joined) ? `${joined}-${md5(joined, 8)}` : joined;
  const clean = marked
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  if (clean === '') return md5(input, 24);
  return clean.length <= LONGEST ? clean : `${clean.slice(0, 47).replace(/-$/, '')}-${md5(clean, 5)}`;
}

function md5(text: string, digits: number): string {
  return createHash('md5').update(text).digest('hex').slice(0, digits);
}
