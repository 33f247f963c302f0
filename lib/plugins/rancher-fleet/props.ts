import type { AddonProps, StringMap } from '../../addon';
import type { FleetAgentConfig, FleetControllerConfig } from '../../components/rancher-fleet/props';
import type { RancherClusterConfig, RancherGitRepoConfig, RancherGroupConfig } from '../../rancher/props';

/** A cluster that Fleet manages. */
export interface RancherManagedCluster extends RancherClusterConfig {
  /** @format dns-label */
  readonly name: string;
  /**
   * What targets choose it by.
   * @default - none
   */
  readonly labels?: StringMap;
}

/** Rancher Fleet itself. */
export interface RancherFleetConfig extends FleetControllerConfig {
  /**
   * `charts` installs Fleet. `rancher` configures the Fleet that Rancher installs. `agent` installs an agent alone.
   * @default 'charts'
   */
  readonly type?: 'charts' | 'rancher' | 'agent';
  /**
   * For the type `agent`.
   * @default - none
   */
  readonly agent?: FleetAgentConfig;
  /** @default - none */
  readonly clusters?: readonly RancherManagedCluster[];
  /** @default - none */
  readonly clusterGroups?: readonly RancherGroupConfig[];
  /** @default - none */
  readonly gitRepos?: readonly RancherGitRepoConfig[];
}

/** @validated */
export interface RancherFleetPluginProps extends RancherFleetConfig, AddonProps {}
