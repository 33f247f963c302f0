import type { AddonProps, IngressOverride, PlacementOverrides } from '../../addon';
import type { HeadlampConfig } from '../../components/headlamp/props';

export interface UtilitiesOverrides extends PlacementOverrides {
  /**
   * Changes to Headlamp's Ingress, under the key `headlamp`.
   * @default - none
   */
  readonly ingresses?: { readonly [key: string]: IngressOverride };
}

/** Tools for the people who use the cluster. */
export interface UtilitiesConfig {
  readonly headlamp: HeadlampConfig;
  /** @default - the cluster's placement and hosts */
  readonly overrides?: UtilitiesOverrides;
}

/** @validated */
export interface UtilitiesModuleProps extends UtilitiesConfig, AddonProps {}
