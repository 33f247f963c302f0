import { createHash } from 'node:crypto';
import { byKey } from '../../base/sorting';
import { toYaml } from '../../base/yaml/writer';
import { groupOf, identityOf, type KubernetesObject } from '../../kernel/kubernetes';
import type { Variant } from './deployment';
import { additions, commonPart } from './sharing';

export interface ManifestFiles {
  readonly files: Map<string, string>;
  /** The overlays that each variant takes, in order. */
  readonly overlays: ReadonlyMap<Variant, readonly string[]>;
}

/**
 * Writes each object once, with what all clusters have of it. One that only some have is in an overlay of those, and
 * what differs is a JSON patch in an overlay per variant.
 */
export function manifestFilesOf(variants: readonly Variant[]): ManifestFiles {
  const holders = new Map<string, Map<Variant, KubernetesObject>>();
  for (const variant of variants) {
    for (const object of variant.deployment.objects) {
      const identity = identityOf(object);
      holders.set(identity, (holders.get(identity) ?? new Map()).set(variant, object));
    }
  }
  const files = new Map<string, string>();
  const optional = new Map<string, string>();
  const overlays = new Map(variants.map((variant) => [variant, new Set<string>()]));
  const patched = new Set<Variant>();
  for (const [, versions] of [...holders].sort(byKey)) {
    const objects = [...versions.values()];
    const common = commonPart(objects, true) as KubernetesObject;
    const stem = stemOf(objects[0] as KubernetesObject);
    let folder = '';
    if (versions.size < variants.length) {
      const who = [...versions.keys()].map(nameOf).join();
      const overlay = optional.get(who) ?? `with-${stem}`;
      optional.set(who, overlay);
      for (const variant of versions.keys()) overlays.get(variant)?.add(overlay);
      folder = `overlays/${overlay}/`;
    }
    files.set(`${folder}${stem}.yaml`, toYaml(common));
    for (const [variant, object] of versions) {
      const patch = additions(object, common);
      if (patch.length === 0) continue;
      files.set(`overlays/${nameOf(variant)}/${stem}_patch.yaml`, toYaml(patch));
      patched.add(variant);
    }
  }
  for (const variant of patched) overlays.get(variant)?.add(nameOf(variant));
  return { files, overlays: new Map([...overlays].map(([variant, names]) => [variant, [...names]])) };
}

/** A variant is named after its first cluster. */
export function nameOf({ clusters }: Variant): string {
  return clusters[0] ?? '';
}

/** Has no `_`, which could make Fleet take the file for a patch. Namespaces sort first, for a Fleet that goes by name. */
function stemOf(object: KubernetesObject): string {
  const { kind, metadata } = object;
  const words = [kind === 'Namespace' ? '0-namespace' : kind.toLowerCase(), metadata.namespace, metadata.name];
  const stem = words.filter(Boolean).join('.');
  const safe = stem.replace(/[^a-z0-9.-]/g, '-').slice(0, 120);
  const isBuiltIn = !groupOf(object).includes('.') || groupOf(object).endsWith('.k8s.io');
  if (safe === stem && isBuiltIn) return stem;
  // Custom kinds of two groups may share a name.
  return `${safe}.${createHash('sha256').update(identityOf(object)).digest('hex').slice(0, 6)}`;
}
