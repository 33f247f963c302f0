import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Construct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import { downloadsFolderOf, LOCK_FILE, type WantedDownload } from './lock';
import { treeAppOf } from './tree-app';

export function checksumOf(content: Uint8Array): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}

/** What `flotilla lock` has fetched for an address, or `undefined` after reporting that it has yet to. */
export function download(scope: Construct, wanted: WantedDownload, report: Reporter): Buffer | undefined {
  const lock = treeAppOf(scope)?.lock;
  const pin = lock?.downloadOf(wanted);
  const path = lock && pin && join(downloadsFolderOf(lock.file), pin.file);
  const content = path && existsSync(path) ? readFileSync(path) : undefined;
  if (content && checksumOf(content) === pin?.digest) return content;
  // A query may hold a token.
  const shown = wanted.url.replace(/\?(?!ref=[^&]*$).*/, '');
  if (!lock) report.error(`${shown} has to be downloaded`, 'use FleetApp, and run flotilla lock');
  else if (lock.isSurvey) return undefined;
  else if (content)
    report.error(`${path} is not what ${LOCK_FILE} pins for ${shown}`, 'restore it from git, or run flotilla lock');
  else {
    const fix = `run flotilla lock with the same paths, and commit ${LOCK_FILE} and ${downloadsFolderOf(lock.file)}`;
    report.error(`${shown} has to be downloaded, which synth never does`, fix);
  }
  return undefined;
}
