import type { StringMap } from './kubernetes';
import type { PlacementOverrides } from './placement';

/** What every module and plugin of a cluster shares. */
export interface CommonProps extends PlacementOverrides {
  /**
   * The StorageClass of every claim that we make.
   * @default - the cluster's default class
   * @format dns-subdomain
   */
  readonly storageClass?: string;
  /**
   * A mirror for every image: a host with an optional port and path, and no scheme. Images keep their upstream path.
   * @default - images come from where their makers publish them
   * @format registry
   */
  readonly registry?: string;
  /**
   * A mirror per upstream registry, such as `{ 'quay.io': 'mirror.example.com/quay' }`. It wins over `registry`.
   * @default - none
   */
  readonly registries?: StringMap;
  /**
   * The name of a pull Secret, which must exist in every namespace that the inventory lists for it.
   * @default - none
   * @format dns-subdomain
   */
  readonly imagePullSecret?: string;
  /**
   * One Helm repository (`https://` or `oci://`) that holds every chart under its own name.
   * @default - charts come from where their makers publish them
   * @format url
   */
  readonly chartRepository?: string;
}

export type ResourceAmounts = {
  /** @format quantity */
  readonly cpu?: string;
  /** @format quantity */
  readonly memory?: string;
};

/** A container's CPU and memory. What is given is laid over the component's defaults, key by key. */
export type Resources = {
  readonly requests?: ResourceAmounts;
  readonly limits?: ResourceAmounts;
};
