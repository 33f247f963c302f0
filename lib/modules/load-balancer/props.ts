import type { AddonProps, PlacementOverrides } from '../../addon';
import type { AwsLoadBalancerConfig } from '../../components/aws-load-balancer-controller/props';
import type { MetalLbConfig } from '../../components/metallb/props';

/** What gives addresses to Services of the type LoadBalancer. A block that the type does not use is ignored. */
export interface LoadBalancerConfig {
  readonly type: 'none' | 'metallb' | 'aws';
  /** Required for the type `metallb`. */
  readonly metallb?: MetalLbConfig;
  /**
   * For the type `aws`.
   * @default - the cluster's name, and EKS Pod Identity
   */
  readonly aws?: AwsLoadBalancerConfig;
  /** @default - the cluster's placement */
  readonly overrides?: PlacementOverrides;
}

/** @validated */
export interface LoadBalancerModuleProps extends LoadBalancerConfig, AddonProps {}
