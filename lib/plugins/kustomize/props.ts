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
   * Units that must be ready first, beyond the earlier plugins and what the objects call for.
   * @default - none
   */
  readonly dependsOn?: readonly string[];
  /**
   * Whether it brings a StorageClass, and so goes before everything with claims.
   * @default - true if it holds a StorageClass object
   */
  readonly providesStorage?: boolean;
  /**
   * Whether it may hold data. If so Flux never deletes its objects. A folder with claims or CRDs is kept in any case.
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
