import { createHash } from 'node:crypto';
import type { FileSet } from './model';

/** Changes whenever a file's path or content does. */
export function digestOf(files: FileSet): string {
  const hash = createHash('sha256');
  for (const [path, content] of files) hash.update(`${path}\0${content.length}\0`).update(content);
  return hash.digest('hex');
}
