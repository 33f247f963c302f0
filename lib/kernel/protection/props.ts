/** Objects of one kind, or one of them. Every field is matched exactly. */
export interface ObjectSelector {
  /** @minLength 1 */
  readonly kind: string;
  /**
   * The API group, without a version; empty for the core group.
   * @default - any
   */
  readonly group?: string;
  /**
   * Inside charts, it selects the objects of the releases in this namespace.
   * @default - any
   * @format dns-label
   */
  readonly namespace?: string;
  /**
   * @default - any
   * @minLength 1
   */
  readonly name?: string;
}

/**
 * Changes which objects stay on the cluster when they leave the tree, in manifests and inside charts. The narrower of
 * two selectors wins, and an object's own annotation `flotilla/protect` wins over both.
 */
export interface DataProtection {
  /**
   * Objects that are never deleted, beyond PVCs, PVs, CRDs, namespaces and unknown custom resources.
   * @default - none
   */
  readonly protect?: readonly ObjectSelector[];
  /**
   * Objects that are deleted when they leave the tree, although their kind is protected.
   * @default - none
   */
  readonly unprotect?: readonly ObjectSelector[];
  /**
   * `false` leaves charts as they are, so that nothing inside them is protected. Rancher Fleet needs that for a chart with a
   * file name that kustomize refuses.
   * @default true
   */
  readonly insideCharts?: boolean;
}
