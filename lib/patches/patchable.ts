import type { KubernetesObject } from '../kernel/kubernetes';
import type { Patch } from './read-patches';
import type { PatchTarget } from './target';

/** A kind, name and namespace by which users may know an object. */
export interface Identity {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

/** What a patch can be aimed at: an object of the tree, or one that a chart will render. */
export interface Patchable {
  /** KFD's first, where it differs. There are none once the object is deleted. */
  readonly identities: readonly Identity[];
  /** Whether a merge patch with no target is meant for it. */
  isNamedBy(patch: KubernetesObject): boolean;
  isSelectedBy(target: PatchTarget): boolean;
  /** Throws a `PatchError`. */
  apply(patch: Patch): void;
}

export function describeIdentity({ kind, name, namespace }: Identity): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}
