/** The order in which to ship one bundle's changes, as `_rollouts/<bundle>.json` has it. */
export interface RolloutPlan {
  readonly bundle: string;
  /** How many partitions may fail before you stop. */
  readonly maxUnavailablePartitions: number;
  /** A cluster can be in several. */
  readonly partitions: readonly {
    readonly name: string;
    readonly clusters: readonly string[];
    readonly maxUnavailable: number;
  }[];
  /** Every cluster that gets the bundle, once. A wave's clusters may change together. */
  readonly waves: readonly { readonly partition: string; readonly clusters: readonly string[] }[];
}
