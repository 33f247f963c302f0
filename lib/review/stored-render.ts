import { ConfigError } from '../base/diagnostics';
import { parseObjects } from '../engines/parse-objects';
import type { KubernetesObject } from '../kernel/kubernetes';
import { type ContentCache, digest } from './content-cache';
import { remembering } from './remember';

/** What a chart renders, by the step at which Helm applies it. */
export type Render = {
  readonly crds: readonly KubernetesObject[];
  readonly templates: readonly KubernetesObject[];
  readonly hooks: readonly KubernetesObject[];
};

/** Helm's output as the cache holds it: each document's objects, or for a large one the digest that they are stored under. */
export type StoredRender = readonly { readonly source: string; readonly content: KubernetesObject[] | string }[];

/** A document of this size is a CRD or a dashboard, which many renders share and which is slow to parse. */
const LARGE_DOCUMENT = 5_000;

/** Parses Helm's output. A large document is parsed, stored and checked once, however many renders have it. */
export function storeRender(output: string, cache: ContentCache): Promise<StoredRender> {
  let lastSource = '';
  return Promise.all(
    output.split(/^---[ \t]*\r?$/m).map(async (document) => {
      // Helm names a file of crds/ once, however many documents it holds.
      const source = /^# Source: (.*)$/m.exec(document)?.[1] ?? lastSource;
      lastSource = source;
      if (document.length < LARGE_DOCUMENT) return { source, content: parseObjects(document, source) };
      const content = digest(document);
      await cache.value(['document', content], () => parseObjects(document, source));
      return { source, content };
    }),
  );
}

export const renderOf = remembering(async (stored: StoredRender, cache: ContentCache): Promise<Render> => {
  const render = { crds: [], templates: [], hooks: [] } as Record<keyof Render, KubernetesObject[]>;
  for (const { source, content } of stored) {
    const objects = typeof content === 'string' ? await cache.value(['document', content], lost) : content;
    for (const object of objects) {
      if (/^[^/]+(\/charts\/[^/]+)*\/crds\//.test(source)) render.crds.push(object);
      else if (object.metadata.annotations?.['helm.sh/hook']) render.hooks.push(object);
      else render.templates.push(object);
    }
  }
  return render;
});

function lost(): KubernetesObject[] {
  throw new ConfigError([
    { severity: 'error', message: 'a file of the cache is gone', fix: 'delete the whole folder' },
  ]);
}
