import type { AddonProps } from '../../addon';

export interface KustomizePluginConfig {
  /**
   * Names the unit, `kustomize-<name>`. Flux deletes what a renamed unit held, unless it holds data.
   * @pattern [A-Za-z0-9]
   */
  readonly name: string;
  /** A folder with a kustomization.yaml. It may use files outside itself. */
  readonly folder: string;
  /**
   * Units that must be ready first, besides the earlier plugins and the automatic dependencies.
   * @default - none
   */
  readonly dependsOn?: readonly string[];
  /**
   * Whether it provides a StorageClass, and so is installed before everything with PVCs.
   * @default - true if it holds a StorageClass object
   */
  readonly providesStorage?: boolean;
  /**
   * Whether it may hold data. If so, Flux never deletes its objects. A folder with PVCs or CRDs is always kept.
   * @default - true if it holds a claim, a volume or a custom resource
   */
  readonly holdsData?: boolean;
  /**
   * Whether plain Secrets with data are written into the tree, and so into git.
   * @default false
   */
  readonly commitSecrets?: boolean;
}

/** @validated */
export interface KustomizePluginProps extends KustomizePluginConfig, AddonProps {}
