import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type JsonObject, type JsonValue, listAt, settle, stringAt } from '../base/json';
import { toYaml, toYamlDocuments } from '../base/yaml/writer';
import { parseObjects } from '../engines/parse-objects';
import { isCrd, type KubernetesObject } from '../kernel/kubernetes';
import { ownKustomizationOf } from '../rancher/own-kustomization';
import type { ContentCache } from './content-cache';
import { applyOwnKustomization } from './own-kustomization';
import { run } from './programs';
import { applyOurRenderer, isOurRenderer } from './protection-patches';
import { remembering } from './remember';

export interface PostRendered {
  readonly objects: readonly KubernetesObject[];
  /** The patches that changed nothing, by their place in `postRenderers`. */
  readonly idle: readonly { readonly renderer: number; readonly patch: number }[];
}

const withOurs = remembering((objects: readonly KubernetesObject[], renderers: string) =>
  (JSON.parse(renderers) as JsonValue[]).reduce(applyOurRenderer, objects),
);

/** Applies a HelmRelease's post-renderers with kustomize, a patch at a time, so that each one's effect is seen. */
export async function postRender(
  rendered: readonly KubernetesObject[],
  given: readonly JsonValue[],
  cache: ContentCache,
): Promise<PostRendered> {
  const result = await applyUsers(rendered, given, cache);
  return { ...result, objects: withOurs(result.objects, JSON.stringify(given.filter(isOurRenderer))) };
}

async function applyUsers(
  objects: readonly KubernetesObject[],
  given: readonly JsonValue[],
  cache: ContentCache,
): Promise<PostRendered> {
  if (given.every(isOurRenderer)) return { objects, idle: [] };
  const renderers = given.map((renderer) => (isOurRenderer(renderer) ? {} : renderer));
  const patches = renderers.flatMap((renderer) => listAt(renderer, 'kustomize', 'patches'));
  // CRDs are most of the text, so they stay out unless a patch could match one.
  const mayMatchCrd =
    renderers.some(ownKustomizationOf) || patches.some((patch) => kindPattern(patch).test('CustomResourceDefinition'));
  const passed = objects.filter((object) => mayMatchCrd || !isCrd(object));
  const result = await cache.value(['post-render', passed, renderers], () =>
    cache.scratch((directory) => applyInTurn(passed, renderers, directory)),
  );
  return { ...result, objects: [...objects.filter((object) => !mayMatchCrd && isCrd(object)), ...result.objects] };
}

function kindPattern(patch: JsonValue): RegExp {
  const kind = stringAt(patch, 'target', 'kind') ?? '';
  return /^\w+$/.test(kind) ? new RegExp(`^${kind}$`) : /./;
}

async function applyInTurn(
  objects: readonly KubernetesObject[],
  renderers: readonly JsonValue[],
  directory: string,
): Promise<PostRendered> {
  const build = (settings: JsonObject): Promise<string> => {
    writeFileSync(join(directory, 'kustomization.yaml'), toYaml({ resources: ['rendered.yaml'], ...settings }));
    return run('kustomize', ['build', directory]);
  };
  const idle: { renderer: number; patch: number }[] = [];
  let text = toYamlDocuments(objects.map((object) => settle(object) ?? null));
  for (const [renderer, settings] of renderers.entries()) {
    text = await applyOwnKustomization(settings, text, directory);
    writeFileSync(join(directory, 'rendered.yaml'), text);
    const patches = listAt(settings, 'kustomize', 'patches');
    const images = listAt(settings, 'kustomize', 'images');
    if (patches.length + images.length === 0) continue;
    text = await build({});
    for (const patch of patches.keys()) {
      // Always from the start: within one build a later patch still finds an object by the name it had before.
      const patched = await build({ patches: patches.slice(0, patch + 1) });
      if (patched === text) idle.push({ renderer, patch });
      text = patched;
    }
    if (images.length > 0) text = await build({ patches, images });
  }
  return { objects: parseObjects(text, 'the post-rendered chart'), idle };
}
