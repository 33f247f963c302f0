import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runIn, succeeded } from './installed';

const QUIET = {
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

/** The output of a program that must succeed, with npm set to use its cache and say little. */
export const run = (cwd: string, command: string, ...args: string[]) => succeeded(runIn(cwd, command, args, QUIET));

/** Packs the package in a folder, and gives the tarball's path. */
export const pack = (folder: string) => join(folder, run(folder, 'npm', 'pack', '--silent').trim());

/** Commits a copy of the working tree in a folder, since packing empties build/. */
export function cloneInto(clone: string): void {
  for (const path of run(ROOT, 'git', 'ls-files', '-coz', '--exclude-standard').split('\0')) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(clone, path));
  }
  run(clone, 'git', 'init', '--quiet');
  run(clone, 'git', 'add', '.');
  run(clone, 'git', 'commit', '--quiet', '--message', 'Copy');
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
}
