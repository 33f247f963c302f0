import { type ImageName, parseImage } from '../kernel/images';
import type { ImageRecord, Inventory } from '../kernel/inventory';
import { finalObjects } from './final-objects';
import { imageReferencesOf } from './image-references';
import type { RenderedCluster } from './rendered-cluster';

/** An image that a cluster runs. */
export interface ImageUse extends Pick<ImageRecord, 'source' | 'mirrored'> {
  readonly cluster: string;
}

/** What synth knew: the images of our charts' default versions, and of plain manifests. */
export function declaredImages({ cluster, members = [], images }: Inventory): ImageUse[] {
  return [cluster, ...members].flatMap((name) =>
    images.map(({ source, mirrored }) => ({ source, mirrored, cluster: name })),
  );
}

/** The images that a cluster's final objects name, and those that its operators start. */
export function imagesOf(rendered: RenderedCluster): ImageUse[] {
  const { inventory } = rendered.tree;
  const named = namedImages(rendered);
  const repositories = new Set(named.map(({ source }) => parseImage(source).repository));
  const isWhole = rendered.releases.every(({ outcome }) => outcome.type === 'rendered');
  const unseen = inventory.images.filter(
    ({ source, listed, startedBy }) =>
      (listed || !isWhole) && !startedBy && !repositories.has(parseImage(source).repository),
  );
  return [...named, ...startedImages(rendered), ...declaredImages({ ...inventory, images: unseen })];
}

function namedImages(rendered: RenderedCluster): ImageUse[] {
  const { images, imageMirrors } = rendered.tree.inventory;
  const by = (key: 'source' | 'mirrored'): Map<string, ImageRecord> =>
    new Map(images.map((record) => [parseImage(record[key] ?? '').repository, record]));
  const [bySource, byMirrored] = [by('source'), by('mirrored')];
  return finalObjects(rendered).flatMap(({ object, cluster, step }) =>
    imageReferencesOf(object, imageMirrors).flatMap(({ image, path }): ImageUse[] => {
      const pulled = parseImage(image);
      // Outside a container, a name with no tag is a registry or a path that images share.
      if (!pulled.tag && !pulled.digest && !/containers$/i.test(String(path.at(-3)))) return [];
      const moved = byMirrored.get(pulled.repository);
      if (moved) return [{ source: retagged(moved.source, pulled), mirrored: pulled.reference, cluster }];
      // Flux 2.9 moves a hook's image too.
      const { listed, mirrored } = (step === 'hook' && bySource.get(pulled.repository)) || {};
      return [
        { source: pulled.reference, mirrored: listed && mirrored ? retagged(mirrored, pulled) : undefined, cluster },
      ];
    }),
  );
}

function startedImages({ tree: { inventory, name }, releases }: RenderedCluster): ImageUse[] {
  return inventory.images.flatMap(({ source, mirrored, startedBy }) =>
    inventory.releases
      .filter(({ chart }) => chart === startedBy)
      .map((record) => {
        const { outcome } =
          releases.find((one) => one.name === record.name && one.entry.unit.name === record.unit) ?? {};
        const version = (outcome?.type === 'rendered' ? outcome.request.chart.version : record.version) ?? '';
        const tag = version.replace(/^v?/, parseImage(source).tag?.startsWith('v') ? 'v' : '');
        const cluster = record.member?.name ?? name;
        return { source: retagged(source, { tag }), mirrored: mirrored && retagged(mirrored, { tag }), cluster };
      }),
  );
}

function retagged(image: string, { tag, digest }: Pick<ImageName, 'tag' | 'digest'>): string {
  return parseImage(image).repository + (tag ? `:${tag}` : '') + (digest ? `@${digest}` : '');
}
