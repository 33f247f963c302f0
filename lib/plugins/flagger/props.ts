import type { AddonProps } from '../../addon';
import type { FleetPart, PluginChart } from '../../components/kurator/fleet-part';

/** Flagger on each member, in the namespace of what routes its traffic. */
export interface FlaggerConfig extends PluginChart {
  /** Kuma and nginx are installed with it. Istio is yours to install. */
  readonly trafficRoutingProvider: 'istio' | 'kuma' | 'nginx';
  /**
   * Whether to install the load tester. It runs any command that a pod of the cluster sends it.
   * @default false
   */
  readonly publicTestloader?: boolean;
  /**
   * The chart and values of Kuma or nginx.
   * @default - ours
   */
  readonly config?: PluginChart;
  /**
   * The chart and values of the load tester.
   * @default - ours
   */
  readonly testloader?: PluginChart;
}

export interface FlaggerPart extends FlaggerConfig, FleetPart {}

/** @validated */
export interface FlaggerPluginProps extends FlaggerPart, AddonProps {}
