import type { Diagnostic } from '../../base/diagnostics';
import { type JsonObject, type JsonValue, listAt, mapAt, stringAt } from '../../base/json';
import { ownAnnotationSelector } from '../../kernel/helm/hooks';
import { OPTIONAL_PATCH, WIDE_PATCH } from '../../kernel/helm/post-renderers';
import type { PostRendered } from '../post-render';
import { finding, type RenderedCluster, type RenderedRelease } from '../rendered-cluster';

type Place = PostRendered['idle'][number];

/** Releases that do not render, and post-renderer patches that change nothing. */
export function checkReleases({ releases }: RenderedCluster): Diagnostic[] {
  return releases.flatMap((release) => {
    const { entry, outcome } = release;
    if (outcome.type === 'rendered') {
      return outcome.idlePatches
        .filter((place) => !stringAt(patchAt(release, place), 'patch')?.startsWith(OPTIONAL_PATCH))
        .flatMap((place) =>
          isWide(patchAt(release, place)) ? idleWidePatch(release, place, releases) : [idlePatch(release, place)],
        );
    }
    if (outcome.type === 'failed') return [finding(entry, outcome.reason, { fix: outcome.fix })];
    return [finding(entry, `unchecked: ${outcome.reason}`, { severity: 'warning', fix: outcome.fix })];
  });
}

function patchAt({ entry }: RenderedRelease, { renderer, patch }: Place): JsonObject {
  return mapAt(entry.object, 'spec', 'postRenderers', renderer, 'kustomize', 'patches', patch);
}

function fieldOf({ renderer, patch }: Place): string {
  return `postRenderers[${renderer}].kustomize.patches[${patch}]`;
}

function isWide(patch: JsonObject): boolean {
  const { labelSelector } = mapAt(patch, 'target');
  return Boolean(labelSelector || ownAnnotationSelector(patch) || stringAt(patch, 'patch')?.startsWith(WIDE_PATCH));
}

/**
 * Synth knows no chart's labels or content, so it gives a wide patch to every object that could match. Idle for all of
 * them, it is still only a warning: it may have changed a plain manifest at synth.
 */
function idleWidePatch(release: RenderedRelease, place: Place, releases: readonly RenderedRelease[]): Diagnostic[] {
  const keyOf = (patch: JsonValue): string =>
    JSON.stringify({ ...mapAt(patch, 'target'), kind: '', name: '', text: stringAt(patch, 'patch') });
  const key = keyOf(patchAt(release, place));
  const copies = releases.flatMap((holder) =>
    listAt(holder.entry.object, 'spec', 'postRenderers').flatMap((settings, renderer) =>
      listAt(settings, 'kustomize', 'patches').flatMap((one, patch) =>
        keyOf(one) === key ? [{ holder, field: fieldOf({ renderer, patch }) }] : [],
      ),
    ),
  );
  const allIdle = copies.every(
    ({ holder: { outcome }, field }) => outcome.type === 'rendered' && outcome.idlePatches.map(fieldOf).includes(field),
  );
  if (!allIdle || copies[0]?.holder !== release || copies[0].field !== fieldOf(place)) return [];
  const fix = 'check the target, unless it is meant for plain manifests alone';
  const message = 'the patch with this target changes nothing in any chart';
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
