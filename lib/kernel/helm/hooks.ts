import { isJsonObject, type JsonValue, listAt, stringAt, valueAt } from '../../base/json';
import { withValue } from '../../base/with-value';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../kubernetes';
import type { Entry } from '../model';

const HOOK = 'helm.sh/hook';
const NO_HOOK = `!${HOOK}`;

export function isHook(object: KubernetesObject): boolean {
  return object.metadata.annotations?.[HOOK] !== undefined;
}

/** Whether a HelmRelease asks for its hooks to be post-rendered, with a field that Flux has since 2.9. */
export function postRendersHooks(release: KubernetesObject): boolean {
  return (stringAt(release, 'spec', 'postRenderStrategy') ?? 'nohooks') !== 'nohooks';
}

/**
 * Keeps a release's patches off its hooks. Flux post-renders hooks since 2.9 and did not before, and an older Flux
 * refuses the field that says which it shall be.
 */
export function sparingHooks(entry: Entry): Entry {
  const { object } = entry;
  if (apiOf(object) !== HELM_RELEASE || postRendersHooks(object)) return entry;
  let spared: JsonValue = object;
  for (const [renderer, settings] of listAt(object, 'spec', 'postRenderers').entries()) {
    for (const [patch, item] of listAt(settings, 'kustomize', 'patches').entries()) {
      // With no target, a patch is for the one object that it names.
      if (!isJsonObject(valueAt(item, 'target'))) continue;
      const path = ['spec', 'postRenderers', renderer, 'kustomize', 'patches', patch, 'target', 'annotationSelector'];
      spared = withValue(spared, path, [ownAnnotationSelector(item), NO_HOOK].filter(Boolean).join(','));
    }
  }
  return { ...entry, object: spared as KubernetesObject };
}

/** The annotation selector that a patch's author gave it; empty for none. */
export function ownAnnotationSelector(patch: JsonValue): string {
  const terms = (stringAt(patch, 'target', 'annotationSelector') ?? '').split(',');
  return terms.filter((term) => term.trim() !== NO_HOOK).join(',');
}
