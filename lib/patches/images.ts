import { isJsonObject, type JsonValue, stringAt } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { JsonPatchOperation } from './json-patch';

/** Changes the image of every container that runs the named one. */
export type ImageChange = {
  /** The image's name as the chart or manifest has it, before any mirror is applied. */
  readonly name: string;
  /** Replaces the name. */
  readonly newName?: string;
  /** Replaces the tag, and drops a digest. */
  readonly newTag?: string;
  /** Pins a digest, and drops the tag unless `newTag` is given too. */
  readonly digest?: string;
};

/** An image reference without its tag and digest. */
export function imageName(image: string): string {
  return image.replace(/(:[^:/@]*)?(@.*)?$/, '');
}

export function changeImage(image: string, { name, newName, newTag, digest }: ImageChange): string {
  const current = imageName(image);
  if (current !== name && image !== name) return image;
  const version = (newTag ? `:${newTag}` : '') + (digest ? `@${digest}` : '');
  return (newName || current) + (version || image.slice(current.length));
}

/** The object with each container's image passed through a function; the very same object when none changes. */
export function mapImages(object: KubernetesObject, change: (image: string) => string): KubernetesObject {
  return object.kind === 'CustomResourceDefinition' ? object : (mapBelow(object, '', change) as KubernetesObject);
}

/** The same for the containers and images that a step of a JSON patch adds. */
export function mapPatchImages(step: JsonPatchOperation, change: (image: string) => string): JsonPatchOperation {
  const { op, path, value } = step;
  if (value === undefined || op === 'test') return step;
  const key = /[^/]*$/.exec(path.replace(/\/(-|\d+)(?=\/|$)/g, '[]').replace('[]/image', '[].image'))?.[0] ?? '';
  const isImage = typeof value === 'string' && /^(containers|initContainers)\[\]\.image$/.test(key);
  return { ...step, value: isImage ? change(value) : mapBelow(value, key, change) };
}

function mapBelow(root: JsonValue, rootKey: string, change: (image: string) => string): JsonValue {
  let changed = false;
  const visit = (value: JsonValue | undefined, key: string): JsonValue | undefined => {
    if (Array.isArray(value)) return value.map((item: JsonValue) => visit(item, `${key}[]`) ?? null);
    if (!isJsonObject(value)) return value;
    const copy = Object.fromEntries(Object.entries(value).map(([name, item]) => [name, visit(item, name)]));
    const image = key === 'containers[]' || key === 'initContainers[]' ? stringAt(value, 'image') : undefined;
    if (image === undefined) return copy;
    copy.image = change(image);
    changed ||= copy.image !== image;
    return copy;
  };
  const result = visit(root, rootKey) ?? null;
  return changed ? result : root;
}
