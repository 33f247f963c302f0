import type { KubernetesObject } from '../kernel/kubernetes';

/**
 * - `deleted`: the engine deletes the object, or uninstalls the release.
 * - `left`: it stays on the cluster, and nothing updates it any more.
 * - `moved`: another unit takes it over, and it is not deleted on the way.
 * - `maybe-deleted`: that depends on the order in which the engine's controllers happen to run.
 */
export type Fate = 'deleted' | 'left' | 'moved' | 'maybe-deleted';

/** An object or a Helm release that leaves its place in the tree. */
export interface Departure {
  /** As the old tree has it. A HelmRelease stands for its release. */
  readonly object: KubernetesObject;
  readonly unit: string;
  /** The cluster that it is on, if a hub applies it there. */
  readonly member?: string;
  readonly fate: Fate;
  /** The unit that has it in the new tree. */
  readonly movesTo?: string;
  /** The shell command that removes it from the cluster. */
  readonly removal: string;
  /** Why the fate is not what one would expect, or what else goes wrong. A departure with one stops the gate. */
  readonly hazard?: string;
  /** A commit to push first, after which the same change deletes nothing. */
  readonly firstCommit?: string;
}

/** The first of the two commits that move an object safely. */
export const MARK_FIRST = 'leave it where it is, and give it the annotation flotilla/protect: "true"';
