import {
  describeObject,
  groupOf,
  type JsonObject,
  type KubernetesObject,
  type Reporter,
  stepsOfPointer,
  valueAt,
} from '../addon';
import { reportingPatchErrors } from '../patches/patch-error';
import { literally, type PatchTarget, targetMatcher } from '../patches/target';
import type { ResolvedOptions } from './merge-options';
import type { ComparePatch } from './option-props';

interface IgnoreRule {
  readonly paths: readonly string[];
  readonly target: PatchTarget;
}

/** `diff.comparePatches` as the rules of a HelmRelease's `driftDetection.ignore`. It warns of manifests that they miss. */
export function ignoreRulesOf(resolved: ResolvedOptions, manifests: readonly KubernetesObject[]): JsonObject[] {
  return (resolved.options.diff?.comparePatches ?? []).flatMap((patch) => {
    const report = resolved.atItem(patch, 'diff', 'comparePatches');
    const rules = rulesOf(patch, report);
    for (const rule of rules) warnOfManifests(rule, manifests, report);
    return rules.map((rule) => ({ ...rule }));
  });
}

function rulesOf(patch: ComparePatch, report: Reporter): IgnoreRule[] {
  const { apiVersion = '', kind = '', name = '', namespace = '', jsonPointers = [], operations = [] } = patch;
  const exactly = (text: string): string | undefined => literally(text) || undefined;
  const glob = (text: string): string | undefined => exactly(text)?.replaceAll('\\*', '.*').replaceAll('\\?', '.');
  const group = groupOf({ apiVersion });
  const place = { name: exactly(name), namespace: exactly(namespace) };
  const target = {
    group: exactly(group),
    version: exactly(apiVersion.replace(/^.*\//, '')),
    kind: exactly(kind),
    ...place,
  };
  for (const [index, { op }] of operations.entries()) {
    if (op === 'remove' || op === 'ignore') continue;
    report.at('operations', index).warn(`Flux has no equivalent of the operation "${op ?? ''}"`, 'use remove');
  }
  const removed = operations.flatMap(({ op, path }) => (op === 'remove' && path ? [path] : []));
  return [
    { paths: jsonPointers, target: { group: glob(group), kind: glob(kind), ...place } },
    { paths: removed, target },
    // Fleet takes the name as an expression that may match any part, and Flux anchors it.
    {
      paths: operations.some(({ op }) => op === 'ignore') ? [''] : [],
      target: { ...target, name: name ? `.*(${name}).*` : undefined },
    },
  ].filter(({ paths }) => paths.length > 0);
}

/** Flux ignores fields that a manifest does not set, so only the fields that it sets are reverted. */
function warnOfManifests(
  { paths, target }: IgnoreRule,
  manifests: readonly KubernetesObject[],
  report: Reporter,
): void {
  const matches = reportingPatchErrors(report, () => targetMatcher(target));
  for (const object of manifests.filter((one) => matches?.(one))) {
    const set = paths.filter((pointer) => valueAt(object, ...stepsOfPointer(pointer)) !== undefined);
    if (set.length === 0) continue;
    report.warn(
      `Flux undoes changes to ${set.map((path) => path || 'all').join(', ')} of ${describeObject(object)}, which its manifest sets`,
      'leave that out of the manifest',
    );
  }
}
