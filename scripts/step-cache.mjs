// Remembers the files that a generating step read and wrote, so that it runs again only when one has changed.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { jsonText, textOf } from './files.mjs';

const FOLDER = 'build/.generate';

function digest(path) {
  return createHash('sha256')
    .update(textOf(path) ?? '')
    .digest('hex');
}

export function isFresh(step, inputs) {
  const known = JSON.parse(textOf(`${FOLDER}/${step}.json`) ?? '{}');
  return [...inputs, ...Object.keys(known)].every((path) => known[path] === digest(path));
}

export function remember(step, paths) {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${FOLDER}/${step}.json`, jsonText(Object.fromEntries(paths.map((path) => [path, digest(path)]))));
}
