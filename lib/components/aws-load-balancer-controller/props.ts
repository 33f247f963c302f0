import type { KeylessCredentials, PackageProps } from '../../addon';

/** The AWS Load Balancer Controller. It runs as the service account `kube-system/aws-load-balancer-controller`. */
export interface AwsLoadBalancerConfig extends PackageProps {
  /**
   * The EKS cluster's name, with which the controller tags what it makes.
   * @default - the cluster's name in the tree
   * @pattern ^[0-9A-Za-z][\w-]*$
   */
  readonly clusterName?: string;
  /**
   * @default - read from the instance's metadata
   * @format aws-region
   */
  readonly region?: string;
  /**
   * Give it, with `region`, where pods cannot reach the instance's metadata.
   * @default - read from the instance's metadata
   * @pattern ^vpc-[0-9a-f]+$
   */
  readonly vpcId?: string;
  /**
   * Its IAM role.
   * @default - no annotation, as with EKS Pod Identity
   */
  readonly credentials?: KeylessCredentials;
}
