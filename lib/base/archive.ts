import type { ReadEntry } from 'tar';

/** Helm's own limit for an unpacked chart. */
const MAX_BYTES = 100 * 2 ** 20;

/** The files of a gzipped tar, by their path below its top folder. A damaged or oversized archive gives none. */
export function unpack(archive: Uint8Array): Map<string, Buffer> {
  // Most runs unpack nothing, and need not wait for the library to load.
  const { Parser } = require('tar') as typeof import('tar');
  const files = new Map<string, Buffer>();
  let [size, isSound] = [0, true];
  const onReadEntry = (entry: ReadEntry): void => {
    size += entry.size;
    if (size > MAX_BYTES) return void parser.abort(new Error('too large'));
    const [, ...steps] = entry.path.split(/[/\\]/).filter((step) => step !== '.' && step !== '');
    if (entry.type !== 'File' || steps.length === 0 || steps.includes('..')) return void entry.resume();
    const chunks: Buffer[] = [];
    entry.on('data', (chunk) => chunks.push(chunk));
    entry.on('end', () => files.set(steps.join('/'), Buffer.concat(chunks)));
  };
  const parser = new Parser({ onReadEntry });
  parser.on('error', () => {
    isSound = false;
  });
  parser.end(Buffer.from(archive));
  return isSound ? files : new Map();
}
