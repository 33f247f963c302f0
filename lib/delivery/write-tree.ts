import { tmpdir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { type Diagnostic, isError } from '../base/diagnostics';
import type { FolderSink, Sinks } from '../engines/delivery';
import { engineOf } from '../engines/engines';
import { secretsFolderOf } from '../kernel/secrets/folder';
import type { FleetAppProps } from './fleet-app-props';
import { checkFreshness } from './freshness';
import { OutputFolder } from './output-folder';
import { showProgress } from './progress';
import { checkRemovals } from './removals';

class OutputError extends Error {}

/** Runs a delivery against the disk, and keeps its result only if it had no error. */
export function writeTree(
  { outdir, sealed }: { readonly outdir: string; readonly sealed: string },
  props: FleetAppProps,
  deliver: (sinks: Sinks) => Diagnostic[],
): Diagnostic[] {
  const engine = engineOf(props.delivery);
  const isPartial = (props.clusters ?? props.selector) !== undefined;
  if (isPartial && !engine.can.separatesClusters) {
    const message = `single clusters cannot be written for ${engine.title}, where all clusters share each bundle`;
    return [{ severity: 'error', message, fix: 'write them all, and pace the change with a rolloutStrategy' }];
  }
  const opened: OutputFolder[] = [];
  const onDisk = <T>(root: string, action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw new OutputError(`cannot write ${root}: ${(error as Error).message}`);
    }
  };
  const open = (root: string, secret: boolean): FolderSink => {
    const folder = onDisk(root, () => new OutputFolder(root, { secret, dryRun: props.check }));
    opened.push(folder);
    return { write: (name, files) => onDisk(root, () => folder.write(name, files)) };
  };
  const progress = showProgress(process.stderr);
  try {
    const tree = open(outdir, false);
    // --check must work with the secrets unset, and nobody would clean up beside a temporary folder.
    const secrets = props.check || isTemporary(outdir) ? { write() {} } : open(secretsFolderOf(outdir), true);
    const clusters = new Set<string>();
    const diagnostics = deliver({
      tree,
      secrets,
      onCluster({ name, inventory }, done, total) {
        for (const one of [name, ...(inventory.members ?? [])]) clusters.add(one);
        progress.update(done, total);
      },
    });
    if (diagnostics.some(isError)) return diagnostics;
    for (const folder of opened) if (!isPartial) onDisk(folder.root, () => folder.removeOthers());
    const stale = opened.flatMap((folder) => folder.stale);
    if (props.check)
      return [...diagnostics, ...checkFreshness(outdir, stale, engine.can.separatesClusters ? props.base : undefined)];
    diagnostics.push(...checkRemovals({ outdir, paths: stale, clusters, sealed, strict: props.strict ?? false }));
    if (diagnostics.some(isError)) return diagnostics;
    for (const folder of opened.toReversed()) onDisk(folder.root, () => folder.commit());
    return diagnostics;
  } catch (error) {
    if (error instanceof OutputError) return [{ severity: 'error', message: error.message }];
    throw error;
  } finally {
    progress.clear();
    for (const folder of opened) folder.abort();
  }
}

/** Whether this is a folder that cdk8s made for `--stdout` or for a test. */
function isTemporary(outdir: string): boolean {
  return dirname(resolve(outdir)) === resolve(tmpdir()) && /^cdk8s[-.]/.test(basename(outdir));
}
