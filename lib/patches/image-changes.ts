import type { Construct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import { nearest } from '../base/suggest';
import { type ImageName, mirroredImage, parseImage, spellingsOf } from '../kernel/images';
import type { ImageRecord } from '../kernel/inventory';
import { IMAGES } from '../kernel/records';
import { clusterSoFar } from '../kernel/registry';
import { changeImage, type ImageChange, imageName, mapImages } from './images';
import { KFD_REGISTRY } from './kfd-registry';
import type { PatchedEntry } from './patched-entry';

/** Applies one entry of `images`. Its names are those before any mirror; the result is mirrored like any image. */
export function applyImageChange(
  scope: Construct,
  change: ImageChange,
  entries: readonly PatchedEntry[],
  report: Reporter,
): void {
  if (!change.newName && !change.newTag && !change.digest) {
    report.error('changes nothing', 'give newName, newTag or digest');
    return;
  }
  const known = clusterSoFar(scope).all(IMAGES);
  const meant = imagesNamed(change.name, known);
  let reached = false;
  for (const record of meant) {
    const wanted = changeImage(record.source, { ...change, name: imageName(record.source) });
    const pulled = parseImage(record.mirrored ?? record.source);
    const replacement = (): string => {
      reached = true;
      return mirroredImage(scope, wanted);
    };
    for (const { own, entry, images } of entries) {
      if (!own.object) continue;
      if (entry.release?.images?.some(({ image }) => parseImage(image).reference === record.source)) {
        const { tag, digest, repository } = parseImage(replacement());
        const to = { newName: repository, newTag: tag, digest };
        images.push(...spellingsOf(pulled).map((name) => ({ name, ...to })));
      } else if (!entry.release) {
        const isMeant = (image: string): boolean => parseImage(image).reference === pulled.reference;
        own.object = mapImages(own.object, (image) => (isMeant(image) ? replacement() : image));
      }
    }
  }
  if (reached) return;
  const near = nearest(
    imageName(change.name),
    known.map(({ source }) => imageName(source)),
  );
  const fix = near.length > 0 ? `the nearest: ${near.join(', ')}` : 'run flotilla images for the names';
  if (meant.length > 0) report.at('name').warn('is started by an operator', 'patch the custom resource that names it');
  else report.at('name').warn('is the image of no container', fix);
}

/** KFD's copies drop the host, and often part of the path: `fury/minio` is `minio/minio`. */
function imagesNamed(name: string, known: readonly ImageRecord[]): ImageRecord[] {
  const where = (test: (image: ImageName) => boolean): ImageRecord[] =>
    known.filter(({ source }) => test(parseImage(source)));
  const wanted = parseImage(name);
  if (!name.startsWith(`${KFD_REGISTRY}/`)) {
    return where(({ repository, tag }) => repository === wanted.repository && (wanted.tag ?? tag) === tag);
  }
  const kfdPath = wanted.repository.slice(KFD_REGISTRY.length);
  const byPath = where(({ path }) => `/${path}`.endsWith(kfdPath));
  const found = byPath.length > 0 ? byPath : where(({ path }) => path.split('/').at(-1) === kfdPath.split('/').at(-1));
  return new Set(found.map(({ source }) => imageName(source))).size === 1 ? found : [];
}
