import type { AddonProps, IngressOverride, PackageProps, PlacementOverrides } from '../../addon';
import type { MinioConfig, ObjectStorageChoice } from '../../components/object-storage/props';

export interface TempoConfig extends ObjectStorageChoice, PackageProps {
  /**
   * The age at which traces are deleted, such as `720h` or `30d`.
   * @default '720h'
   */
  readonly retentionTime?: string;
}

export interface TracingIngresses {
  readonly minio?: IngressOverride;
  /** Any other key has no effect, and warns. */
  readonly [key: string]: IngressOverride | undefined;
}

export interface TracingOverrides extends PlacementOverrides {
  /** @default - each UI under its name in the base domain */
  readonly ingresses?: TracingIngresses;
}

/** A store for traces. A block that the type does not use is ignored. */
export interface TracingConfig {
  readonly type: 'none' | 'tempo';
  /** @default - the cluster's placement and hosts */
  readonly overrides?: TracingOverrides;
  /** For the type `tempo`. */
  readonly tempo?: TempoConfig;
  /** For the backend `minio`. */
  readonly minio?: MinioConfig;
}

/** @validated */
export interface TracingModuleProps extends TracingConfig, AddonProps {}
