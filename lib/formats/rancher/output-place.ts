import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, posix, relative, resolve, sep } from 'node:path';
import type { Reporter } from '../../base/diagnostics';
import { repositoryRoot } from '../../base/repository';
import { displayPath } from '../../base/user-files';
import { globMatcher } from '../../bundles/fleet-ignore';
import { isWithin } from '../../bundles/folder';
import { fleetName } from '../../bundles/names';
import { cloneNamesOf } from './checkouts';
import type { Decoded } from './decode';
import type { Tree } from './discovery';
import type { RancherGitRepo } from './documents';

const FIX =
  'write the tree to a folder that Fleet does not scan, with --out, or keep it on a branch that Fleet does not follow';
const HARM = 'a Rancher Fleet that still runs would deploy the tree as well, to all of its targets';

/** Says so when the output lies where a GitRepo looks for bundles. Without a GitRepo, that may be anywhere in the folder. */
export function checkOutputPlace(
  outdir: string,
  { root }: Tree,
  repo: Decoded<RancherGitRepo> | undefined,
  report: Reporter,
): void {
  if (!isWithin(resolve(root), resolve(outdir))) return;
  if (!repo) {
    report.advise(`${displayPath(outdir)} lies in ${displayPath(root)}: if a GitRepo scans that, ${HARM}`, FIX);
    return;
  }
  const steps = relative(root, outdir).split(sep);
  const { paths = [], bundles = [] } = repo.value.spec ?? {};
  const scanned = bundles.length > 0 ? bundles.map(({ base }) => base) : paths.length > 0 ? paths : ['.'];
  const covers = (path: string): boolean =>
    posix
      .join('/', path)
      .split('/')
      .filter(Boolean)
      .every((step, index) => index >= steps.length || globMatcher(step)?.(steps[index] ?? ''));
  const path = scanned.find(covers);
  if (path !== undefined)
    repo.report.at('spec').warn(`scans ${path}, which holds ${displayPath(outdir)}, so ${HARM}`, FIX);
}

/** The name of a bundle at the top of a named folder, where no GitRepo gives one. A checkout's own folder may have any name. */
export function topBundleName(root: string, outdir: string | undefined, report: Reporter): string {
  const path = resolve(root);
  const isCheckout = (repositoryRoot(path) ?? resolve('.')) === path;
  if (!isCheckout) return fleetName(basename(path));
  // Clusters hold the names of a tree that was written under the folder's name.
  const written = outdir === undefined ? '' : inventoriesIn(outdir);
  const kept = cloneNamesOf(path)
    .map((name) => fleetName(name))
    .find((name) => written.includes(`"bundle-${name}"`));
  if (kept === undefined || kept === 'root' || written.includes('"bundle-root"')) return 'root';
  report.advise(
    `the bundle at the top of ${displayPath(root)} keeps the name ${kept}, which the tree has`,
    `for the same name in a checkout of any name, give a GitRepo named ${kept} as an input`,
  );
  return kept;
}

function inventoriesIn(outdir: string): string {
  return [outdir, join(outdir, 'clusters')]
    .flatMap((folder) =>
      existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name, 'inventory.json')) : [],
    )
    .flatMap((file) => (existsSync(file) ? readFileSync(file, 'utf8') : []))
    .join();
}
