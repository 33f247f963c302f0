import { groupOf, KEEP_ON_UNINSTALL, type KubernetesObject, NEVER_PRUNE } from '../kubernetes';
import type { DataProtection, ObjectSelector } from './props';

/** The annotation with which users protect an object (`"true"`) or allow its deletion (`"false"`). */
export const PROTECT = 'flotilla/protect';
export const [FLUX_PRUNE = ''] = Object.keys(NEVER_PRUNE);
export const [HELM_POLICY = ''] = Object.keys(KEEP_ON_UNINSTALL);

/** Under it, Kubernetes deletes no PVC of a StatefulSet, whether that is deleted or scaled down. */
export const RETAIN_CLAIMS = { whenDeleted: 'Retain', whenScaled: 'Retain' } as const;

export interface ProtectionRule extends ObjectSelector {
  readonly protects: boolean;
}

/** The rules in the order in which they are tried: the narrowest first, and among equals the one that protects. */
export function rulesOf(...settings: readonly (DataProtection | undefined)[]): ProtectionRule[] {
  const rules = [true, false].flatMap((protects) =>
    settings.flatMap((one) => one?.[protects ? 'protect' : 'unprotect'] ?? []).map((rule) => ({ ...rule, protects })),
  );
  const narrowness = ({ name, namespace }: ObjectSelector): number => (name ? 2 : 0) + (namespace ? 1 : 0);
  return rules.sort((a, b) => narrowness(b) - narrowness(a));
}

/** What the user has said about an object, if anything: by our annotation, by an engine's own, or by a rule. */
export function choiceFor(object: KubernetesObject, rules: readonly ProtectionRule[] = []): boolean | undefined {
  const { annotations, labels, name, namespace } = object.metadata;
  const own = annotations?.[PROTECT];
  if (own === 'true' || own === 'false') return own === 'true';
  const prune = (annotations?.[FLUX_PRUNE] ?? labels?.[FLUX_PRUNE])?.toLowerCase();
  if (prune === 'disabled' || isKeptByHelm(object)) return true;
  if (prune === 'enabled') return false;
  return rules.find(
    (rule) =>
      rule.kind === object.kind &&
      (rule.group ?? groupOf(object)) === groupOf(object) &&
      (rule.namespace ?? namespace) === namespace &&
      (rule.name ?? name) === name,
  )?.protects;
}

export function isKeptByHelm({ metadata }: KubernetesObject): boolean {
  return metadata.annotations?.[HELM_POLICY] === 'keep';
}

/** The object with Flux's mark, which the other engines translate into their own. */
export function marked(object: KubernetesObject): KubernetesObject {
  return annotated(object, NEVER_PRUNE);
}

/** The object with no engine's mark, and with ours to tell `flotilla diff` that the user allows its deletion. */
export function unmarked(object: KubernetesObject): KubernetesObject {
  return annotated(object, { [PROTECT]: 'false', [FLUX_PRUNE]: undefined, [HELM_POLICY]: undefined });
}

/** Sets annotations, or removes those that are `undefined`. Keys stay sorted, as in every object that we write. */
export function annotated(object: KubernetesObject, changes: Record<string, string | undefined>): KubernetesObject {
  const { annotations: given, ...rest } = object.metadata;
  const kept = Object.entries({ ...given, ...changes }).filter(([, value]) => value !== undefined);
  const annotations = Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)));
  return { ...object, metadata: kept.length > 0 ? { annotations, ...rest } : rest } as KubernetesObject;
}
