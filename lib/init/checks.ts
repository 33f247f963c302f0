import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { displayPath } from '../base/user-files';

/** Says what is wrong with a .gitignore that was there already. */
export function checkIgnored(path: string, wanted: readonly string[], report: Reporter): void {
  const bare = (line: string): string => line.trim().replace(/^\/|\/$/g, '');
  const lines = readFileSync(path, 'utf8').split('\n').map(bare);
  const lacking = wanted.filter((line) => !lines.includes(bare(line)));
  if (lacking.length > 0) report.warn(`${displayPath(path)} is left as it is`, `add ${lacking.join(', ')} to it`);
  if (lines.includes('dist'))
    report.warn(`${displayPath(path)} hides dist, which the clusters pull`, 'remove that line');
}

/** Warns of a .gitattributes that was there already, if it lets git change line ends at checkout. */
export function checkAttributes(path: string, report: Reporter): void {
  if (/^\*\s.*(-text|eol=lf)/m.test(readFileSync(path, 'utf8'))) return;
  report.warn(
    `${displayPath(path)} is left as it is`,
    'add the line "* -text", or synth --check fails where git writes CRLF',
  );
}

/** `source` is where package.json takes this package from, and `below` the project's folder in its repository. */
export function checkSource(source: string | undefined, below: string, report: Reporter): void {
  const path = source?.startsWith('file:') ? source.slice('file:'.length) : '.';
  if (posix.join(below, path).split('/')[0] !== '..') return;
  report.warn(
    `package.json takes Flotilla from ${path}, which is outside the repository, so CI cannot install it`,
    'put its tarball into the repository and npm install that, or install it from a git URL',
  );
}
