import { type Diagnostic, formatPath } from '../../base/diagnostics';
import { parseImage } from '../../kernel/images';
import { imageReferencesOf, isPublicRegistry } from '../image-references';
import { finding, type RenderedCluster } from '../rendered-cluster';

/** With a mirror set, every image that would still be pulled from somewhere else. */
export function checkMirror({ tree, objects }: RenderedCluster): Diagnostic[] {
  const mirrors = tree.inventory.imageMirrors ?? [];
  if (mirrors.length === 0) return [];
  // A user's own images may lie elsewhere on a private mirror's host, but a public host is shared with upstream.
  const allowed = mirrors.map((mirror) => {
    const [host = ''] = mirror.split('/');
    return `${isPublicRegistry(host) ? mirror : host}/`;
  });
  return objects.flatMap((entry) =>
    imageReferencesOf(entry.object)
      .filter(({ image }) => !allowed.some((prefix) => `${image}/`.startsWith(prefix)))
      .map(({ image, path }) =>
        finding(entry, `${image} does not come from the mirror, ${mirrors.join(' or ')}`, {
          // Any other host may be one that the cluster can reach.
          severity: isPublicRegistry(image) || isPublicRegistry(parseImage(image).registry) ? 'error' : 'warning',
          field: formatPath(path),
          fix: entry.release ? "point the chart's value for this image at the mirror" : 'point it at the mirror',
        }),
      ),
  );
}
