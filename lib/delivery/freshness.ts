import { existsSync } from 'node:fs';
import { type Diagnostic, SILENT } from '../base/diagnostics';
import { changedFiles } from '../base/git';
import { isDnsLabel } from '../base/schema/formats';

const SHOWN = 5;

/**
 * The verdict of `synth --check` on the paths that are stale. With `base`, a change that writes some clusters is a wave of
 * a rollout, and the clusters that it leaves alone may be behind.
 */
export function checkFreshness(outdir: string, stale: readonly string[], base: string | undefined): Diagnostic[] {
  if (stale.length === 0) return [];
  const changed = base === undefined || !existsSync(outdir) ? [] : changedFiles(outdir, base, SILENT);
  const written = new Set(changed.map(folderOf).filter(isDnsLabel));
  const isBehind = (path: string): boolean =>
    written.size > 0 && isDnsLabel(folderOf(path)) && !written.has(folderOf(path));
  const wrong = stale.filter((path) => !isBehind(path));
  if (wrong.length > 0) {
    const fix = 'run flotilla synth, and commit the result';
    return [{ severity: 'error', message: `${outdir} is stale: ${some(wrong)}`, fix }];
  }
  const message = `these clusters wait for a later wave: ${some([...new Set(stale.map(folderOf))])}`;
  return [{ severity: 'warning', message, fix: 'flotilla synth ships all that remains' }];
}

function folderOf(path: string): string {
  return path.split('/')[0] ?? '';
}

function some(names: readonly string[]): string {
  return names.slice(0, SHOWN).join(', ') + (names.length > SHOWN ? ` and ${names.length - SHOWN} more` : '');
}
