/** What a GitOps engine can do. Code that has to differ by engine asks this, and never for the engine's name. */
export interface EngineCapabilities {
  /** It implements a bundle's options itself, including staged rollouts and chart credentials. */
  readonly runsBundles: boolean;
  /** It can put one key of a Secret at one path of a release's values, and not only read a whole values file. */
  readonly setsSingleValues: boolean;
  /** Each cluster has files of its own, so some clusters can be written without the others. */
  readonly separatesClusters: boolean;
  /** It reads the tree from a source object, which has a name. */
  readonly hasSourceObject: boolean;
  /** It can undo drift in a release and spare single fields, and not only roll the whole release back. */
  readonly undoesDriftByField: boolean;
  /** Helm installs its releases. If not, it applies what a chart renders, and no values come from the cluster. */
  readonly installsWithHelm: boolean;
}
