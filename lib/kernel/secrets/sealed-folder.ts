import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Reporter } from '../../base/diagnostics';
import { upToProjectRoot } from '../../base/repository';
import { displayPath } from '../../base/user-files';

const SEALED = 'sealed';

/**
 * The folder of sealed Secrets, which must be where no synth erases it and git does not ignore it. By default it is the
 * nearest `sealed` to the output folder, or else to `inputFolders`: a program's working directory, or where its files are.
 */
export function sealedFolder(
  given: string | undefined,
  outdir: string,
  report: Reporter,
  inputFolders: readonly string[] = ['.'],
): string {
  if (given === undefined) {
    const beside = dirname(resolve(outdir));
    const candidates = [beside, ...inputFolders].flatMap(upToProjectRoot).map((folder) => join(folder, SEALED));
    return displayPath(candidates.find((folder) => existsSync(folder)) ?? join(beside, SEALED));
  }
  const isBelow = (root: string): boolean => relative(root, given).split(sep)[0] !== '..';
  if (isBelow(outdir) || isBelow(`${outdir}.secrets`)) {
    report.at('sealed').error('must be outside the output folder, which cdk8s synth erases, and its secrets folder');
  }
  return given;
}
