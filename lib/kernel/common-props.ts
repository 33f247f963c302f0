import type { StringMap } from './kubernetes';
import type { PlacementOverrides } from './placement';
import type { DataProtection } from './protection/props';

export type Profile = 'small' | 'standard' | 'ha';

/** What every module and plugin of a cluster shares. */
export interface CommonProps extends PlacementOverrides {
  /**
   * The replicas and requests of all that we install: for one edge node, an ordinary cluster, or high availability on
   * three nodes or more. A component's own props and values win.
   * @default 'standard'
   */
  readonly profile?: Profile;
  /**
   * The PriorityClass of every pod that we install, but for those with a system class.
   * @default - none
   * @format dns-subdomain
   */
  readonly priorityClassName?: string;
  /**
   * Makes the class `priorityClassName`, with this priority.
   * @default - the cluster has the class
   * @asType integer
   * @minimum -2147483648
   * @maximum 1000000000
   */
  readonly priorityClassValue?: number;
  /**
   * Where nodes and users reach the API server, as a host with an optional port, which is otherwise 443. A pod network
   * without kube-proxy needs it, and so does the OIDC login for kubectl.
   * @default - none
   * @format host-port
   */
  readonly apiServerAddress?: string;
  /**
   * The StorageClass of every claim that we make.
   * @default - the cluster's default class
   * @format dns-subdomain
   */
  readonly storageClass?: string;
  /**
   * A mirror for every image: a host with an optional port and path, and no scheme. Images keep their upstream path.
   * @default - images come from where their makers publish them
   * @format registry
   */
  readonly registry?: string;
  /**
   * A mirror per upstream registry, such as `{ 'quay.io': 'mirror.example.com/quay' }`. It wins over `registry`.
   * @default - none
   */
  readonly registries?: StringMap;
  /**
   * The name of a pull Secret, which must exist in every namespace that the inventory lists for it.
   * @default - none
   * @format dns-subdomain
   */
  readonly imagePullSecret?: string;
  /**
   * One Helm repository (`https://` or `oci://`) that holds every chart under its own name.
   * @default - charts come from where their makers publish them
   * @format url
   */
  readonly chartRepository?: string;
  /**
   * Which objects stay on the cluster when they leave the tree.
   * @default - PVCs, PVs, CRDs, namespaces, and custom resources that are not known to be stateless
   */
  readonly dataProtection?: DataProtection;
  /**
   * Adds NetworkPolicies that deny all traffic in the modules' namespaces, except what their components need. `false`
   * gives no policy at all.
   * @default - only OpenSearch and Flagger's load tester, which have no login, are closed to other pods
   */
  readonly networkPoliciesEnabled?: boolean;
  /**
   * What the network policies allow beyond that. Unless they are enabled, only `clients` is read.
   * @default - nothing
   */
  readonly networkPolicies?: NetworkPolicySettings;
}

export interface NetworkPolicySettings {
  /**
   * The ports behind the Service `kubernetes`, which `kubectl get endpointslice kubernetes` shows.
   * @default [443, 6443]
   * @minItems 1
   */
  readonly apiServerPorts?: readonly PortNumber[];
  /**
   * Pods of your own in the modules' namespaces. All traffic to and from them is allowed.
   * @default - none
   */
  readonly exempt?: readonly PodGroup[];
  /**
   * Pods, in any namespace, that may call the modules' Services.
   * @default - none
   */
  readonly clients?: readonly ServiceClient[];
}

/**
 * @asType integer
 * @minimum 1
 * @maximum 65535
 */
export type PortNumber = number;

export interface PodGroup {
  /** @format dns-label */
  readonly namespace: string;
  /** @default - every pod of the namespace */
  readonly labels?: StringMap;
}

export interface ServiceClient extends PodGroup {
  /**
   * Each as `<name>.<namespace>`.
   * @minItems 1
   */
  readonly services: readonly string[];
}

export type ResourceAmounts = {
  /** @format quantity */
  readonly cpu?: string;
  /** @format quantity */
  readonly memory?: string;
};

/** A container's CPU and memory. What is given is laid over the component's defaults, key by key. */
export type Resources = {
  readonly requests?: ResourceAmounts;
  readonly limits?: ResourceAmounts;
};
