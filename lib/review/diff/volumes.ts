import { isJsonObject, type JsonValue } from '../../base/json';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { FieldChange } from './values';

const VOLUME = /volumeClaim|persisten|^pvc$|^storage(Spec)?$/i;
const SIZE_OR_CLASS = /^(size|storage|storageClass(Name)?)$/;
const IN_PATCH = /\bstorage(ClassName)?["']?\s*(:|$)/m;

/**
 * Whether a change is to a volume's size or class, judged by the names that charts and operators give those. This also
 * covers users' own charts and patches, which declare nothing.
 */
export function changesVolume({ kind }: KubernetesObject, { path, before, after }: FieldChange): boolean {
  if (path[1] === 'postRenderers') return [...textsOf(before), ...textsOf(after)].some((text) => IN_PATCH.test(text));
  const last = path.at(-1) ?? '';
  if (/^storageClass(Name)?$/.test(last)) return true;
  const steps = path.filter((step) => !step.startsWith('['));
  if (steps.at(-1) === 'volumeClaimTemplates') return true;
  return (
    SIZE_OR_CLASS.test(last) &&
    (kind === 'PersistentVolumeClaim' || steps.slice(0, -1).some((step) => VOLUME.test(step)))
  );
}

function textsOf(value: JsonValue | undefined): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isJsonObject(value) ? Object.values(value).flatMap(textsOf) : [];
}
