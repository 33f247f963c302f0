import type { JsonValue } from '../base/json';
import type { BundleConfig, BundleConstructs } from '../bundles/props';
import type { AddonConfigs } from '../cluster/addon-selection';
import type { ClusterChart } from '../cluster/cluster-chart';
import type { ClusterChartProps } from '../cluster/props';
import type { KubeconfigRef } from '../kernel/driven';
import type { StringMap } from '../kernel/kubernetes';
import type { LabelSelector } from '../kernel/selectors';
import type { AddonClass } from '../kit/addon-rules';
import type { FleetSettings } from '../kurator/settings';
import type { HelmReleaseConfig, HelmRepositoryConfig } from '../plugins/helm/props';
import type { FleetPlugins } from './plugins';

/** Every field optional at every depth, and `null` to take away what an earlier layer set. Lists stay whole, but for those that merge by name. */
export type DeepPartial<T> = [JsonValue] extends [T]
  ? T
  : T extends readonly (infer Item extends HelmReleaseConfig | HelmRepositoryConfig)[]
    ? readonly ({ readonly name: string } & { readonly [Key in keyof Item]?: Item[Key] | null })[]
    : T extends readonly unknown[] | BundleConstructs
      ? T
      : T extends object
        ? { readonly [Key in keyof T]?: DeepPartial<T[Key]> | null }
        : T;

/** What a computed layer knows of a cluster. */
export interface ClusterInfo {
  readonly name: string;
  readonly labels: StringMap;
}

/** Part of a cluster's props. `Classes` are the add-ons from other packages that it may configure under `addons`. */
export type LayerProps<Classes extends AddonClass = never> = DeepPartial<
  Omit<ClusterChartProps, 'labels' | 'drivenBy' | 'drives'> & { readonly addons?: AddonConfigs<Classes> }
>;

/** Part of a cluster's props, or a function that computes it for each cluster. */
export type Layer<Classes extends AddonClass = never> =
  LayerProps<Classes> | ((cluster: ClusterInfo) => LayerProps<Classes>);

export interface FleetCluster<L = Layer> {
  /** @format dns-label */
  readonly name: string;
  /**
   * The labels that groups and bundles select the cluster by.
   * @default - none
   */
  readonly labels?: StringMap;
  /**
   * The last layer.
   * @default - none
   */
  readonly props?: L;
  /**
   * The Secret on the hub with the kubeconfig through which the hub installs this cluster.
   * @default - `<name>-kubeconfig`, under the key `value`
   */
  readonly kubeconfig?: KubeconfigRef;
}

export interface FleetGroup<L = Layer> {
  /** Names the layer in messages, and is what a bundle's `clusterGroup` names. */
  readonly name: string;
  readonly selector: LabelSelector;
  /**
   * What a bundle's `clusterGroupSelector` tests.
   * @default - none
   */
  readonly labels?: StringMap;
  /** @default - none */
  readonly props?: L;
}

export interface FleetProps<L = Layer, Extend = (chart: ClusterChart, cluster: ClusterInfo) => void>
  extends FleetSettings {
  /** The members. */
  readonly clusters: readonly FleetCluster<L>[];
  /**
   * Each member and the hub get their part of these, as a layer below all others.
   * @default - none
   */
  readonly plugins?: FleetPlugins;
  /**
   * Bundles by name, for the members that they target. Layers can change them, as `bundles.<name>`.
   * @default - none
   */
  readonly bundles?: { readonly [name: string]: BundleConfig };
  /**
   * Where the plugins' parts and the driven members' Flux objects go on the hub.
   * @default 'fleet-hub'
   * @format dns-label
   */
  readonly hubNamespace?: string;
  /**
   * The last layer of a hub that is not a member. It gets the defaults too, and has no labels.
   * @default - none
   */
  readonly hubProps?: L;
  /**
   * The first layer of every cluster.
   * @default - none
   */
  readonly defaults?: L;
  /**
   * Layers for the clusters that they select. A later group wins over an earlier one.
   * @default - none
   */
  readonly groups?: readonly FleetGroup<L>[];
  /**
   * Adds constructs of your own to each cluster's chart, when that is built.
   * @default - none
   */
  readonly extend?: Extend;
}

/**
 * A fleet's props without the layers' schemas: layers are validated after they are merged.
 * @validated
 */
export interface FleetOutline extends FleetProps<unknown, unknown> {}
