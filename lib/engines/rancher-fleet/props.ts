import type { RancherGitSettings, RancherGroupConfig } from '../../rancher/props';

/** The GitRepo through which Rancher Fleet takes the tree, and what goes beside it. */
export interface RancherDeliveryProps extends RancherGitSettings {
  /**
   * Names the GitRepo and the ClusterGroup that it targets, and starts each Bundle's name. Fleet uninstalls a renamed
   * Bundle.
   * @default 'flotilla'
   * @format dns-label
   * @maxLength 24
   */
  readonly name?: string;
  /**
   * ClusterGroups beside the groups of a `Fleet`. One of the same name takes that group's place.
   * @default - none
   */
  readonly clusterGroups?: readonly RancherGroupConfig[];
}
