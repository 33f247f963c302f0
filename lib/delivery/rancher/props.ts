import type { RancherGitSettings, RancherGroupConfig } from '../../core/rancher-props';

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
   * Further ClusterGroups, such as those that a rollout's partitions name.
   * @default - none
   */
  readonly clusterGroups?: readonly RancherGroupConfig[];
}
