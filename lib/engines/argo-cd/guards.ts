import type { JsonObject } from '../../base/json';
import type { KubernetesObject, StringMap } from '../../kernel/kubernetes';
import { annotated, choiceFor, FLUX_PRUNE, HELM_POLICY } from '../../kernel/protection/marks';
import { annotating } from '../../kernel/protection/post-renderer';
import { COMPARE_OPTIONS, SYNC_OPTIONS } from './names';

/** Against pruning, against the deletion of the Application, and against being OutOfSync once it has been left behind. */
const GUARDS: StringMap = { [SYNC_OPTIONS]: 'Prune=false,Delete=false', [COMPARE_OPTIONS]: 'IgnoreExtraneous' };

/**
 * Follows a release's own protection, since Argo CD prunes in spite of Helm's mark. Every CRD is guarded: Helm never
 * deletes those of a chart's crds/ folder, and here nothing tells them from the others.
 */
export const CHART_GUARDS: readonly JsonObject[] = [
  annotating({ annotationSelector: `${HELM_POLICY}=keep` }, GUARDS),
  annotating({ kind: 'CustomResourceDefinition' }, GUARDS),
];

/** A manifest with Argo CD's guards in place of Flux's mark, if it is protected. Its other options stay. */
export function guarded(object: KubernetesObject): KubernetesObject {
  if (!choiceFor(object)) return object;
  const guards = Object.entries(GUARDS).map(([key, ours]) => {
    const own = optionsOf(object, key).filter((option) => !/^(Prune=|Delete=|IgnoreExtraneous$)/.test(option));
    return [key, [...own, ours].join(',')];
  });
  return annotated(object, { [FLUX_PRUNE]: undefined, ...Object.fromEntries(guards) });
}

/** The entries of one of Argo CD's annotations. */
export function optionsOf({ metadata }: KubernetesObject, annotation: string): string[] {
  return (metadata.annotations?.[annotation] ?? '').split(',').flatMap((option) => option.trim() || []);
}
