import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { folderWith } from './folders';

export const ROOT = join(__dirname, '../..');
export const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');

export interface Ran {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program as on a user's machine, with none of the variables that npm and jest set for this repository. */
export function runIn(cwd: string, command: string, args: string[], more: Record<string, string> = {}): Ran {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|JEST_|GIT_|NODE_ENV$|FORCE_COLOR$)/.test(name),
  );
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Test'],
    [`GIT_${role}_EMAIL`, 'test@example.com'],
  ]);
  // Jest writes no snapshot on a CI server. `CI=false` also overrides each vendor's own variable, such as GITHUB_ACTIONS.
  const env = {
    ...Object.fromEntries([...inherited, ...identity]),
    CI: 'false',
    CDK8S_CHECK_UPGRADE: 'false',
    ...more,
  };
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** The output of a program that must succeed. */
export function succeeded({ status, stdout, stderr }: Ran): string {
  if (status !== 0) throw new Error(`Exit status ${status}\n${stdout}${stderr}`);
  return stdout;
}

/**
 * A folder below which `cdk8s-flotilla` is the working tree, freshly compiled, and every other package is this
 * repository's. It stands in for `npm install`, which needs a network.
 */
export function folderWithPackage() {
  const outer = folderWith();
  const folder = join(outer, 'user');
  const own = join(folder, 'node_modules/cdk8s-flotilla');
  const bin = join(folder, 'node_modules/.bin');
  for (const path of [own, bin]) mkdirSync(path, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(outer, 'node_modules'));
  copyFileSync(join(ROOT, 'package.json'), join(own, 'package.json'));
  succeeded(runIn(ROOT, process.execPath, [TSC, '--noCheck', '--outDir', join(own, 'build')]));
  chmodSync(join(own, 'build/lib/cli/main.js'), 0o755);
  symlinkSync(join(own, 'build/lib/cli/main.js'), join(bin, 'flotilla'));
  const PATH = [bin, join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const shell = (cwd: string, script: string, env: Record<string, string> = {}) =>
    runIn(cwd, 'bash', ['-e', '-o', 'pipefail', '-c', script], { PATH, npm_config_offline: 'true', ...env });
  return { folder, shell };
}
