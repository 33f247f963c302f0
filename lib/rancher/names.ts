/** The labels that Rancher Fleet reads or writes. */
export const RANCHER_FLEET_LABELS = {
  /** Set it to `true` on the nodes that the agent should prefer. */
  agent: 'fleet.cattle.io/agent',
  /** Set it on a Cluster whose agent you upgrade yourself. */
  nonManagedAgent: 'fleet.cattle.io/non-managed-agent',
  /** Set it on a GitRepo to hand that, and all that comes of it, to one shard. An empty value hands it to none. */
  shardRef: 'fleet.cattle.io/shard-ref',
  /** On a controller's pod: its shard. */
  shardId: 'fleet.cattle.io/shard-id',
  /** `true` on the pod of the controller that takes what names no shard. */
  shardDefault: 'fleet.cattle.io/shard-default',
  /** On a Bundle: the GitRepo that it came from. */
  repoName: 'fleet.cattle.io/repo-name',
  /** On a BundleDeployment: its Bundle's name. */
  bundleName: 'fleet.cattle.io/bundle-name',
  /** On a BundleDeployment: its Bundle's namespace. */
  bundleNamespace: 'fleet.cattle.io/bundle-namespace',
  /** `true` on what Fleet made and will clean up. */
  managed: 'fleet.cattle.io/managed',
  /** No release since 0.8 reads it. */
  bootstrapToken: 'fleet.cattle.io/bootstrap-token',
} as const;

/** The annotations that Rancher Fleet writes. None is for users to set. */
export const RANCHER_FLEET_ANNOTATIONS = {
  /** On a Helm release's chart: where the agent that installed it runs. */
  agentNamespace: 'fleet.cattle.io/agent-namespace',
  /** On a Helm release's chart: the BundleDeployment behind it. */
  bundleId: 'fleet.cattle.io/bundle-id',
  /** On a Helm release's chart: the git commit that it was made from. */
  commit: 'fleet.cattle.io/commit',
  /** On a Helm release's chart: the account that it was installed as. */
  serviceAccount: 'fleet.cattle.io/service-account',
  /** On the namespace that Fleet keeps for a cluster: that Cluster's name. */
  cluster: 'fleet.cattle.io/cluster',
  /** On the namespace that Fleet keeps for a cluster: that Cluster's namespace. */
  clusterNamespace: 'fleet.cattle.io/cluster-namespace',
  /** Names a ClusterGroup. */
  clusterGroup: 'fleet.cattle.io/cluster-group',
  /** On what a registration makes: the ClusterRegistration's name. */
  clusterRegistration: 'fleet.cattle.io/cluster-registration',
  /** On what a registration makes: the ClusterRegistration's namespace. */
  clusterRegistrationNamespace: 'fleet.cattle.io/cluster-registration-namespace',
  /** The label of the same name is the one that counts. */
  managed: 'fleet.cattle.io/managed',
} as const;

/** The label by which our bundles find a Cluster. Rancher names the object itself, so its name will not do. */
export const CLUSTER_LABEL = 'flotilla/cluster';

export const RANCHER_API = 'fleet.cattle.io';

/** Where Rancher puts every cluster but its own. */
export const RANCHER_WORKSPACE = 'fleet-default';
