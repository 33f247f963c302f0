import type { AddonProps, IngressOverride, JsonValue, SecretReference } from '../../addon';
import type { FleetPart, KuratorVersions, PluginChart } from '../../components/kurator/fleet-part';

export type HubGrafanaValues = {
  readonly admin?: {
    /**
     * It is moved out of the values, and is the same as `adminPassword`.
     * @secret
     */
    readonly password?: string;
    readonly [key: string]: JsonValue | undefined;
  };
  readonly [key: string]: JsonValue | undefined;
};

/** Grafana on the hub. With the metric plugin it gets Thanos as a data source. */
export interface HubGrafanaConfig extends PluginChart, KuratorVersions {
  /** @default - none */
  readonly extraArgs?: HubGrafanaValues;
  /**
   * The password of the user `admin`. A referenced Secret has it under `password`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly adminPassword?: string | SecretReference;
  /**
   * Changes to its Ingress, which it gets if the hub has an ingress controller.
   * @default - `fleet-grafana` under the base domain
   */
  readonly ingress?: IngressOverride;
}

export interface GrafanaPart extends HubGrafanaConfig, FleetPart {
  /**
   * @default 'fleet-hub'
   * @format dns-label
   */
  readonly namespace?: string;
}

/** @validated */
export interface GrafanaPluginProps extends GrafanaPart, AddonProps {}
