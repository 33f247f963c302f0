import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Makes a cluster's folder of Secrets in the clear, which git ignores and only its owner reads. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(dirname(folder), '.gitignore'), '*\n', { mode: 0o600 });
}

/** Writes into such a folder. `wx` refuses to replace a file. */
export function writePrivate(path: string, text: string, flag: 'w' | 'wx'): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, text, { mode: 0o600, flag });
}
