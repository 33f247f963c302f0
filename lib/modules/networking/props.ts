import type {
  AddonProps,
  IngressOverride,
  PackageProps,
  PlacementOverrides,
  ReleaseOverrides,
  Switch,
} from '../../addon';

export interface TigeraOperatorConfig extends PackageProps {
  /**
   * What gives pods their addresses. With `AmazonVPC`, the CNI that EKS comes with, Calico only enforces network policies.
   * @default 'Calico'
   */
  readonly cni?: 'Calico' | 'AmazonVPC';
  /**
   * The addresses that pods get. It cannot be changed on a running cluster.
   * @default - kubeadm's pod range, or else 192.168.0.0/16
   * @format ipv4-cidr
   */
  readonly podCidr?: string;
  /**
   * The prefix length of the blocks that nodes take from `podCidr`, from 20 to 32. It needs `podCidr`.
   * @default 26
   * @asType integer
   */
  readonly blockSize?: number;
  /**
   * Whether to run Whisker, the UI for network flows.
   * @default true
   */
  readonly whisker?: boolean;
  /**
   * The chart and values of Calico's CRDs.
   * @default - the repository and version of the operator's chart
   */
  readonly crds?: ReleaseOverrides;
}

export interface CiliumConfig extends PackageProps {
  /**
   * The addresses that pods get. It cannot be changed on a running cluster.
   * @format ipv4-cidr
   */
  readonly podCidr: string;
  /** The prefix length of each node's share of `podCidr`, such as 24. */
  readonly maskSize: string | number;
  /** Records network flows, and shows them in a UI. */
  readonly hubble?: Switch;
}

export interface NetworkingOverrides extends PlacementOverrides {
  /**
   * Changes to the Ingresses of the flow UIs, under the keys `hubble` and `whisker`.
   * @default - none
   */
  readonly ingresses?: { readonly [key: string]: IngressOverride };
}

/** The pod network. */
export interface NetworkingConfig {
  /** The CNI; `none` for a cluster that has its own. It cannot be changed on a running cluster. */
  readonly type: 'none' | 'calico' | 'cilium';
  /**
   * The mode in which the cluster runs kube-proxy. Calico follows `nftables`. With `none` the pod network serves Services
   * itself, for which it needs `common.apiServerAddress`.
   * @default 'iptables'
   */
  readonly kubeProxy?: 'iptables' | 'ipvs' | 'nftables' | 'none';
  /**
   * For the type `calico`, and otherwise ignored.
   * @default - every default of the block
   */
  readonly tigeraOperator?: TigeraOperatorConfig;
  /** Required for the type `cilium`, and otherwise ignored. */
  readonly cilium?: CiliumConfig;
  /**
   * Placement and Ingresses for the whole module. The agents run on every node whatever it says.
   * @default - the cluster's placement
   */
  readonly overrides?: NetworkingOverrides;
}

/** @validated */
export interface NetworkingModuleProps extends NetworkingConfig, AddonProps {}
