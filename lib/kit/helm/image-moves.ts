import type { Construct } from 'constructs';
import type { JsonObject } from '../../base/json';
import { environmentOf } from '../../kernel/environment';
import { mirroredImage, mirrorsOf, parseImage, spellingsOf } from '../../kernel/images';

/**
 * We cannot know which values hold a third-party chart's images, so a post-renderer rewrites those that the user lists.
 */
export function imageMoves(scope: Construct, images: readonly string[] | undefined): JsonObject[] | undefined {
  const { common, report } = environmentOf(scope);
  if (!images && mirrorsOf(common).length > 0) {
    const fix =
      'list them under images, or move them with values and set images to []; flotilla verify finds any that are left';
    report.warn("the mirror does not reach this chart's images", fix);
  }
  const moves = (images ?? []).flatMap((image) => {
    const [source, pulled] = [parseImage(image), parseImage(mirroredImage(scope, image, { listed: true }))];
    if (pulled.repository === source.repository) return [];
    return spellingsOf(source).map((name) => ({ name, newName: pulled.repository }));
  });
  return moves.length > 0 ? [{ kustomize: { images: moves } }] : undefined;
}
