import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import type { Reporter } from './diagnostics';

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EISDIR: 'is a folder, not a file',
  EACCES: 'may not be read',
};

/** A path as messages show it: from the working directory, when it lies below it. */
export function displayPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const below = relative('.', path);
  return below.startsWith('..') ? path : below || '.';
}

/** A file's bytes, or `undefined` after reporting why not. */
export function readBytes(path: string, report: Reporter): Buffer | undefined {
  try {
    if (statSync(path).size <= MAX_FILE_BYTES) return readFileSync(path);
    report.error(`${displayPath(path)} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`, 'split it into several files');
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    report.error(`${displayPath(path)} ${REASONS[code] ?? `cannot be read (${code})`}`);
  }
  return undefined;
}

/** A file's text without a byte-order mark, or `undefined` after reporting why not. */
export function readText(path: string, report: Reporter): string | undefined {
  const bytes = readBytes(path, report);
  try {
    return bytes && new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    report.error(`${displayPath(path)} is not UTF-8 text`, 'save it as UTF-8');
    return undefined;
  }
}
