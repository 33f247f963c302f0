import type { FieldPath } from '../base/diagnostics';
import { isJsonObject, type JsonObject, stringAt } from '../base/json';
import { groupOf, isCrd, type KubernetesObject } from '../kernel/kubernetes';
import { readable, walk } from './objects';

export interface ImageReference {
  /** As written: perhaps without a tag, or only a registry. */
  readonly image: string;
  readonly path: FieldPath;
}

const PUBLIC_REGISTRY = String.raw`(?:(?:[a-z0-9-]+\.)?(?:docker\.io|gcr\.io)|ghcr\.io|quay\.io|registry\.k8s\.io|public\.ecr\.aws|mcr\.microsoft\.com|registry\.gitlab\.com|reg\.kyverno\.io|cr\.fluentbit\.io|docker\.elastic\.co|registry\.suse\.com)`;
const ALONE = new RegExp(`^${PUBLIC_REGISTRY}/?$`);
const IMAGE_FIELD = /^(image|baseImage)$/;
/** With a `repository` inside, a field such as `configReloaderImage` is sure to be an image too. */
const IMAGE_MAP = /^image$|Image$/;
const IMAGE_NAME = /^[a-z0-9][-\w./:@]*$/;
/** These match or fetch images and charts, and run none. */
const NOT_WORKLOADS = /(^|\.)(kyverno\.io|gatekeeper\.sh|toolkit\.fluxcd\.io)$/;

/** The images that an object names: in `image` fields, and as a path in a public registry or a mirror in any other text, such as an argument. */
export function imageReferencesOf(object: KubernetesObject, mirrors: readonly string[] = []): ImageReference[] {
  if (isCrd(object) || NOT_WORKLOADS.test(groupOf(object))) return [];
  const found: ImageReference[] = [];
  const inText = patternFor(mirrors);
  const isData = object.kind === 'ConfigMap' || object.kind === 'Secret';
  walk(readable(object), (value, path, holder) => {
    if (path.includes('metadata')) return;
    const add = (image: string): unknown => found.push({ image, path: [...path] });
    const isImageField = !isData && IMAGE_FIELD.test(String(path.at(-1)));
    if (!isData && IMAGE_MAP.test(String(path.at(-1))) && isJsonObject(value) && value.repository) add(joined(value));
    if (typeof value !== 'string' || (IMAGE_MAP.test(String(path.at(-2))) && stringAt(holder, 'repository'))) return;
    if ((isImageField && IMAGE_NAME.test(value)) || (!isData && isPublicRegistry(value))) add(value);
    else for (const [image] of value.matchAll(inText)) add(image);
  });
  return found;
}

/** Not behind a slash, where a registry is part of a URL or of a mirror's path. */
function patternFor(mirrors: readonly string[]): RegExp {
  const prefixes = [...mirrors.map((mirror) => mirror.replace(/\W/g, '\\$&')), PUBLIC_REGISTRY].join('|');
  return new RegExp(String.raw`(?<![-\w./@])(?:${prefixes})/[a-z0-9][-\w./]*(?::[-\w.]+)?(?:@sha256:\w+)?`, 'g');
}

export function isPublicRegistry(host: string): boolean {
  return ALONE.test(host);
}

function joined({ registry, repository, tag }: JsonObject): string {
  return `${registry ? `${registry}/` : ''}${repository}${tag ? `:${tag}` : ''}`;
}
