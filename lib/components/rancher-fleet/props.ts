import type { PlacementOverrides, ReleaseOverrides, SecretReference, StringMap } from '../../addon';

/**
 * @asType integer
 * @minimum 1
 */
export type PositiveInteger = number;

/** How many objects of each kind the controllers work on at once. Each is 50 by default. */
export interface FleetControllerWorkers {
  readonly gitrepo?: PositiveInteger;
  readonly bundle?: PositiveInteger;
  readonly bundledeployment?: PositiveInteger;
  readonly cluster?: PositiveInteger;
  readonly clustergroup?: PositiveInteger;
  readonly imagescan?: PositiveInteger;
  readonly schedule?: PositiveInteger;
  readonly content?: PositiveInteger;
}

/** How many objects an agent works on at once. Each is 50 by default. */
export interface FleetAgentWorkers {
  readonly bundledeployment?: PositiveInteger;
  readonly drift?: PositiveInteger;
}

/** What the controller gives the agents that it installs, and what an agent of your own takes. */
export interface FleetAgentSettings {
  /**
   * The PEM certificate by which agents trust Fleet's API server.
   * @default - the system's roots
   */
  readonly apiServerCA?: string;
  /**
   * `strict` trusts `apiServerCA` alone.
   * @default 'system-store'
   */
  readonly agentTLSMode?: 'strict' | 'system-store';
  /**
   * How often an agent removes the releases that no bundle wants.
   * @default '15m'
   * @format go-duration
   */
  readonly garbageCollectionInterval?: string;
  /** @default - 50 of each */
  readonly agentWorkers?: FleetAgentWorkers;
}

/** The Cluster that the controller makes for its own cluster, and a first GitRepo. */
export interface FleetBootstrap {
  /**
   * @default 'fleet-local'
   * @format dns-label
   */
  readonly namespace?: string;
  /**
   * @default - the controller's
   * @format dns-label
   */
  readonly agentNamespace?: string;
  /** @default - none */
  readonly clusterLabels?: StringMap;
  /** @default false */
  readonly localAgentDisabled?: boolean;
  /**
   * @default - no GitRepo
   * @pattern ^[^"\\\s]+$
   */
  readonly repo?: string;
  /**
   * @default 'master'
   * @pattern ^[^"\\\s]+$
   */
  readonly branch?: string;
  /**
   * The folders with bundles, separated by commas.
   * @default - the whole repository
   * @pattern ^[^"\\\n]*$
   */
  readonly paths?: string;
  /**
   * A Secret in the controller's namespace with the repository's credentials.
   * @default - none
   * @format dns-subdomain
   */
  readonly secret?: string;
}

/** The controller's ConfigMap. A change may make it redeploy every agent. */
export interface FleetControllerSettings extends FleetAgentSettings {
  /**
   * Where the agents of other clusters reach this cluster's API server.
   * @default - none, so that only this cluster can be managed
   * @format url
   */
  readonly apiServerURL?: string;
  /**
   * How often an agent reports.
   * @default '15m'
   * @format go-duration
   */
  readonly agentCheckinInterval?: string;
  /** @default - the agent of the chart's version */
  readonly agentImage?: {
    readonly repository?: string;
    readonly tag?: string;
    readonly imagePullPolicy?: 'Always' | 'IfNotPresent' | 'Never';
  };
  /**
   * Put before the name of every image of Fleet. `common.registry` does that too, and lists the images.
   * @default - none
   * @format registry
   */
  readonly systemDefaultRegistry?: string;
  /**
   * @default '30s'
   * @format go-duration
   */
  readonly gitClientTimeout?: string;
  /**
   * Whether the labels with which an agent registers itself are dropped.
   * @default false
   */
  readonly ignoreClusterRegistrationLabels?: boolean;
  /** @default - a Cluster `local` in `fleet-local` */
  readonly bootstrap?: FleetBootstrap;
}

/** The variables that the controllers start with. */
export interface FleetControllerEnvironment {
  /**
   * Sets `CATTLE_DEV_MODE`, which is for debugging: leases then last so long that a dead leader is not replaced.
   * @default false
   */
  readonly devMode?: boolean;
  /**
   * Sets `FLEET_CLUSTER_ENQUEUE_DELAY`, which no Fleet after 0.6 reads.
   * @default - not set
   * @format go-duration
   */
  readonly clusterEnqueueDelay?: string;
  /**
   * Sets `FLEET_CPU_PPROF_PERIOD`, which no Fleet after 0.10 reads.
   * @default - not set
   * @format go-duration
   */
  readonly cpuPprofPeriod?: string;
}

/** A further set of controllers, for the GitRepos that name it. */
export interface FleetShard {
  /**
   * @format dns-label
   * @maxLength 29
   */
  readonly id: string;
  /** @default - that of the other controllers */
  readonly nodeSelector?: StringMap;
}

/** Fleet's controllers. `chart` is that of the CRDs too. */
export interface FleetControllerConfig extends ReleaseOverrides, PlacementOverrides {
  /** @default - 50 of each */
  readonly workers?: FleetControllerWorkers;
  /**
   * @default - none
   * @format dns-subdomain
   */
  readonly priorityClassName?: string;
  /** @default - Fleet's own */
  readonly config?: FleetControllerSettings;
  /** @default - none */
  readonly env?: FleetControllerEnvironment;
  /** @default - none */
  readonly shards?: readonly FleetShard[];
  /**
   * Whether bundles may have `imageScans`. Fleet refuses such a bundle otherwise.
   * @default false
   */
  readonly imageScan?: boolean;
}

/** An agent that registers this cluster with a Fleet that runs elsewhere. */
export interface FleetAgentConfig extends FleetAgentSettings, ReleaseOverrides, PlacementOverrides {
  /** @format url */
  readonly apiServerURL: string;
  /**
   * The workspace that holds the ClusterRegistrationToken.
   * @default 'fleet-default'
   * @format dns-label
   */
  readonly clusterNamespace?: string;
  /**
   * The name of that ClusterRegistrationToken.
   * @format dns-subdomain
   */
  readonly tokenName: string;
  /**
   * Its token, under the key `token`.
   * @default - the Secret `fleet-registration`
   * @secret
   */
  readonly token?: string | SecretReference;
  /**
   * Joins the Cluster of the same `clientID`.
   * @default - a new Cluster is made
   * @pattern ^[\w.-]+$
   */
  readonly clientID?: string;
  /**
   * For a new Cluster. Fleet drops those under its own and Rancher's prefixes.
   * @default - none
   */
  readonly labels?: StringMap;
}
