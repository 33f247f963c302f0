import type { JsonObject } from '../base/json';
import type { Resources } from '../kernel/common-props';
import type { StringMap } from '../kernel/kubernetes';
import type { Toleration } from '../kernel/placement';
import type { LabelSelector } from '../kernel/selectors';

/**
 * How Rancher Fleet reaches one cluster, and how it runs its agent there.
 * @validated
 */
export interface RancherClusterConfig {
  /**
   * The workspace that holds the Cluster object. That of Fleet's own cluster is `fleet-local`.
   * @default 'fleet-default'
   * @format dns-label
   */
  readonly namespace?: string;
  /**
   * A Secret in the workspace, with a kubeconfig under `value`, through which Fleet installs the agent.
   * @default - the agent is installed by other means, and registers itself
   * @format dns-subdomain
   */
  readonly kubeConfigSecret?: string;
  /**
   * @default - the workspace
   * @format dns-label
   */
  readonly kubeConfigSecretNamespace?: string;
  /**
   * Ties an agent that registers itself with the same id to this Cluster.
   * @default - none
   */
  readonly clientID?: string;
  /**
   * Added to the agent's own two.
   * @default - none, or on a cluster whose pod network we install, that for a node which is not ready
   */
  readonly agentTolerations?: readonly Toleration[];
  /**
   * A pod affinity that replaces the agent's own; `{}` leaves it with none.
   * @default - nodes labelled `fleet.cattle.io/agent=true` are preferred
   */
  readonly agentAffinity?: JsonObject;
  /** @default - no requests and no limits */
  readonly agentResources?: Resources;
  /** @default - none */
  readonly agentEnvVars?: readonly {
    readonly name: string;
    readonly value?: string;
    readonly valueFrom?: JsonObject;
  }[];
  /** @default - the controller's */
  readonly agentPullSecrets?: readonly { readonly name: string }[];
  /**
   * The agent's `priorityClass` and `podDisruptionBudget`.
   * @default - none
   */
  readonly agentSchedulingCustomization?: JsonObject;
  /**
   * Raise it to have the agent installed again.
   * @asType integer
   */
  readonly redeployAgentGeneration?: number;
  /**
   * @default - that of Fleet's controller
   * @format dns-label
   */
  readonly agentNamespace?: string;
  /**
   * Whether the agent runs on the node's network.
   * @default - true on a cluster whose pod network we install, else false
   */
  readonly hostNetwork?: boolean;
  /**
   * A mirror for the agent's image.
   * @default - the controller's
   * @format registry
   */
  readonly privateRepoURL?: string;
  /**
   * `false` sets the label that keeps Fleet from upgrading the agent.
   * @default true
   */
  readonly managedAgent?: boolean;
  /**
   * Holds back every change to this cluster.
   * @default false
   */
  readonly paused?: boolean;
  /** @default - none */
  readonly annotations?: StringMap;
  /**
   * For the templates of bundles from other repositories. Ours read `bundleContext`.
   * @default - none
   */
  readonly templateValues?: JsonObject;
}

/** A set of clusters that targets and rollout partitions can name. */
export interface RancherGroupConfig {
  /** @format dns-subdomain */
  readonly name: string;
  /**
   * @default 'fleet-default'
   * @format dns-label
   */
  readonly namespace?: string;
  /** @default - none */
  readonly labels?: StringMap;
  /** `{}` takes every cluster of the workspace. */
  readonly selector: LabelSelector;
}

/** How Rancher Fleet reads a repository. */
export interface RancherGitSettings {
  /**
   * The id of the shard whose controllers take the repository.
   * @default - the controllers with no shard
   * @format dns-label
   */
  readonly shard?: string;
  /**
   * A Secret in the workspace with credentials for chart repositories.
   * @default - none
   * @format dns-subdomain
   */
  readonly helmSecretName?: string;
  /**
   * The chart repositories that get those credentials. Fleet sends them to none without it.
   * @default - none
   */
  readonly helmRepoURLRegex?: string;
  /**
   * A Secret in the workspace that names an OCI registry, where Fleet then keeps each bundle's files in place of etcd.
   * @default - none, so that a bundle's files must fit one object
   * @format dns-subdomain
   */
  readonly ociRegistrySecret?: string;
  /**
   * @default '15s'
   * @format go-duration
   */
  readonly pollingInterval?: string;
}

/** Clusters, by all of the fields that are given. */
export type RancherTarget = {
  readonly clusterName?: string;
  readonly clusterSelector?: LabelSelector;
  readonly clusterGroup?: string;
  readonly clusterGroupSelector?: LabelSelector;
};

/** A repository of bundles, and the clusters that get them. */
export interface RancherGitRepoConfig extends RancherGitSettings {
  /** @format dns-label */
  readonly name: string;
  /**
   * @default 'fleet-default'
   * @format dns-label
   */
  readonly namespace?: string;
  /** @minLength 1 */
  readonly repo: string;
  /** @default 'main' */
  readonly branch?: string;
  /**
   * A commit or tag, in place of a branch.
   * @default - none
   */
  readonly revision?: string;
  /**
   * A Secret in the workspace with the repository's credentials.
   * @default - none
   * @format dns-subdomain
   */
  readonly clientSecretName?: string;
  /**
   * The folders to search for bundles.
   * @default - the whole repository
   */
  readonly paths?: readonly string[];
  /** @minItems 1 */
  readonly targets: readonly RancherTarget[];
}
