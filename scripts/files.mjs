import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';

/** The sorted paths below a folder that match a pattern; none when the folder is absent. */
export function filesUnder(folder, pattern) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true })
    .map((name) => posix.join(folder, name.replaceAll(sep, '/')))
    .filter((path) => pattern.test(path))
    .sort();
}

export function textOf(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function jsonText(value) {
  return `${JSON.stringify(value, null, 2)}\n`;
}
