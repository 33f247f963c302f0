import type { Diagnostic } from '../../core/diagnostics';
import { type JsonObject, listAt, mapAt } from '../../core/json';
import type { PostRendered } from '../post-render';
import { finding, type RenderedCluster, type RenderedRelease } from '../rendered-cluster';

type Place = PostRendered['idle'][number];

/** Releases that do not render, and post-renderer patches that change nothing. */
export function checkReleases({ releases }: RenderedCluster): Diagnostic[] {
  return releases.flatMap((release) => {
    const { entry, outcome } = release;
    if (outcome.type === 'rendered') {
      return outcome.idlePatches.flatMap((place) => {
        const { labelSelector, annotationSelector } = mapAt(patchAt(release, place), 'target');
        return labelSelector || annotationSelector
          ? idleSelector(release, place, releases)
          : [idlePatch(release, place)];
      });
    }
    if (outcome.type === 'failed') return [finding(entry, outcome.reason)];
    return [finding(entry, `unchecked: ${outcome.reason}`, { severity: 'warning' })];
  });
}

function patchAt({ entry }: RenderedRelease, { renderer, patch }: Place): JsonObject {
  return mapAt(entry.object, 'spec', 'postRenderers', renderer, 'kustomize', 'patches', patch);
}

function fieldOf({ renderer, patch }: Place): string {
  return `postRenderers[${renderer}].kustomize.patches[${patch}]`;
}

/**
 * Synth knows no chart's labels, so it gives a patch with a selector to every release that could match. Idle in all of
 * them, it is still only a warning: it may have changed a plain manifest at synth.
 */
function idleSelector(release: RenderedRelease, place: Place, releases: readonly RenderedRelease[]): Diagnostic[] {
  const text = JSON.stringify(patchAt(release, place));
  const isSame = (patch: unknown): boolean => JSON.stringify(patch) === text;
  const holders = releases.filter(({ entry }) =>
    listAt(entry.object, 'spec', 'postRenderers').some((renderer) =>
      listAt(renderer, 'kustomize', 'patches').some(isSame),
    ),
  );
  const isIdleIn = (holder: RenderedRelease): boolean =>
    holder.outcome.type === 'rendered' && holder.outcome.idlePatches.some((other) => isSame(patchAt(holder, other)));
  if (holders[0] !== release || !holders.every(isIdleIn)) return [];
  const fix = 'check the selector, unless it is meant for plain manifests alone';
  const message = 'the patch with this selector changes nothing in any chart';
  return [finding(release.entry, message, { severity: 'warning', field: fieldOf(place), fix })];
}

function idlePatch(release: RenderedRelease, place: Place): Diagnostic {
  const { kind, name } = mapAt(patchAt(release, place), 'target');
  const ofKind = release.objects.filter(({ object }) => object.kind === kind);
  const named = ofKind.find(({ object }) => object.metadata.name === name);
  const names = ofKind.map(({ object }) => object.metadata.name).join(', ') || 'none';
  const fixes = {
    hook: 'it is a Helm hook, which patches do not reach: use the chart values',
    crds: "it comes from the chart's crds/ folder, which patches do not reach",
    template: 'the object already says what the patch says, or the target names a namespace that the chart leaves out',
    manifest: undefined,
  };
  return finding(release.entry, `the patch${kind ? ` for ${[kind, name].join(' ').trim()}` : ''} changes nothing`, {
    field: fieldOf(place),
    fix: named ? fixes[named.step] : kind ? `aim it at a ${kind} that the chart renders: ${names}` : undefined,
  });
}
