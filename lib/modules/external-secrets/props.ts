import type { AddonProps, OptionalReleaseProps, PlacementOverrides } from '../../addon';
import type { SecretStore } from '../../components/external-secrets/props';

/** The External Secrets operator, and the stores that secret fields can name. */
export interface ExternalSecretsConfig {
  /**
   * ClusterSecretStores, by name.
   * @default - none
   */
  readonly stores?: { readonly [name: string]: SecretStore };
  /**
   * Switch it off for a cluster that has its own. The stores are still made.
   * @default - our chart and values
   */
  readonly operator?: OptionalReleaseProps;
  /** @default - the cluster's placement */
  readonly overrides?: PlacementOverrides;
}

/** @validated */
export interface ExternalSecretsModuleProps extends ExternalSecretsConfig, AddonProps {}
