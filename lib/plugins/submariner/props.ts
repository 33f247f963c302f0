import type { AddonProps, JsonValue, SecretReference } from '../../addon';
import type { FleetPart, PluginChart } from '../../components/kurator/fleet-part';

/** @format ipv4-cidr */
export type Ipv4Range = string;

export type RangeByCluster = { readonly [cluster: string]: Ipv4Range };

export type SubmarinerValues = {
  readonly ipsec?: {
    /**
     * It is moved out of the values, and is the same as the plugin's `psk`.
     * @secret
     */
    readonly psk?: string;
    readonly [key: string]: JsonValue | undefined;
  };
  readonly broker?: {
    /**
     * It is moved out of the values into a Secret.
     * @secret
     */
    readonly token?: string;
    readonly [key: string]: JsonValue | undefined;
  };
  readonly [key: string]: JsonValue | undefined;
};

/** One network for the pods and Services of all members. */
export interface SubmarinerConfig extends PluginChart {
  /**
   * Values of the operator's chart.
   * @default - none
   */
  readonly extraArgs?: SubmarinerValues;
  /** @default - the first member */
  readonly brokerCluster?: string;
  /** Each member's pod range. */
  readonly clusterCidrs: RangeByCluster;
  /** Each member's Service range. */
  readonly serviceCidrs: RangeByCluster;
  /**
   * Each member's range in Globalnet, which lets the members' own ranges overlap. Give it for all or for none.
   * @default - no Globalnet
   */
  readonly globalcidrs?: RangeByCluster;
  /**
   * The broker cluster's API server as the members reach it, as `host:port`.
   * @default - the key `server` of the broker's Secret
   * @pattern ^([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]+)?$
   */
  readonly brokerAddress?: string;
  /**
   * The tunnels' key, the same on every member. A referenced Secret has it under `psk`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly psk?: string | SecretReference;
  /**
   * A Secret with the broker's `token`, its `ca` in base64 and, without `brokerAddress`, its `server`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly brokerCredentials?: SecretReference;
}

export interface SubmarinerPart extends SubmarinerConfig, FleetPart {}

/** @validated */
export interface SubmarinerPluginProps extends SubmarinerPart, AddonProps {}
