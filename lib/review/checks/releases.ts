import type { Diagnostic } from '../../core/diagnostics';
import { mapAt } from '../../core/json';
import { finding, type RenderedCluster, type RenderedRelease } from '../rendered-cluster';

/** Releases that do not render, and post-renderer patches that change nothing. */
export function checkReleases({ releases }: RenderedCluster): Diagnostic[] {
  return releases.flatMap((release) => {
    const { entry, outcome } = release;
    if (outcome.type === 'rendered') return outcome.idlePatches.map((place) => idlePatch(release, place));
    if (outcome.type === 'failed') return [finding(entry, outcome.reason)];
    return [finding(entry, `unchecked: ${outcome.reason}`, { severity: 'warning' })];
  });
}

function idlePatch(release: RenderedRelease, { renderer, patch }: { renderer: number; patch: number }): Diagnostic {
  const path = ['spec', 'postRenderers', renderer, 'kustomize', 'patches', patch, 'target'];
  const { kind, name } = mapAt(release.entry.object, ...path);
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
    field: `postRenderers[${renderer}].kustomize.patches[${patch}]`,
    fix: named ? fixes[named.step] : kind ? `aim it at a ${kind} that the chart renders: ${names}` : undefined,
  });
}
