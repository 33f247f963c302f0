import type { AddonProps } from '../../addon';
import type { FleetPart, KuratorVersions, PluginChart } from '../../components/kurator/fleet-part';
import type { ObjectStoreConfig } from '../../components/thanos/object-store';

export interface ThanosConfig extends PluginChart {
  /** The bucket that every member uploads to. */
  readonly objectStoreConfig: ObjectStoreConfig;
}

export interface ExporterSwitch {
  /** @default false */
  readonly enabled?: boolean;
}

export interface MemberPrometheusConfig extends PluginChart {
  readonly nodeExporter?: ExporterSwitch;
  readonly kubeStateMetrics?: ExporterSwitch;
}

/** @pattern ^([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]+)?$ */
export type HostAndPort = string;

/** A Prometheus on each member, and Thanos on the hub to query them all. */
export interface MetricConfig extends KuratorVersions {
  readonly thanos: ThanosConfig;
  readonly prometheus?: MemberPrometheusConfig;
  /**
   * Where the hub reaches each member's sidecar, by cluster name, as a host with an optional port. Without it, the hub
   * sees a member's data only once that is uploaded.
   * @default - none is known
   */
  readonly sidecarAddresses?: { readonly [cluster: string]: HostAndPort };
  /**
   * How a member's sidecar knows the hub. With `none`, whoever reaches its load balancer reads the member's metrics.
   * @default 'mutualTls'
   */
  readonly sidecarAuth?: 'mutualTls' | 'none';
}

/** One cluster's part of the plugin. */
export interface MetricPart extends MetricConfig, FleetPart {
  /**
   * A member gets Prometheus, and the hub Thanos.
   * @default 'both'
   */
  readonly role?: 'member' | 'hub' | 'both';
  /**
   * On the hub, the members' names.
   * @default - those with a sidecar address
   */
  readonly members?: readonly string[];
  /**
   * On the hub, Thanos' namespace.
   * @default 'fleet-hub'
   * @format dns-label
   */
  readonly namespace?: string;
}

/** @validated */
export interface MetricPluginProps extends MetricPart, AddonProps {}
