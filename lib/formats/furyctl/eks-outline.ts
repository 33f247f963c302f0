import type { PlacementOverrides } from '../../kernel/placement';

export interface EksOverrides extends PlacementOverrides {
  /** The IAM role's name, where it is not the one that furyctl gives it. */
  readonly iamRoleName?: string;
}

/**
 * A block of an EKSCluster's `aws` module.
 * @validated
 */
export interface EksPackage {
  readonly overrides?: EksOverrides;
}

export interface EksZone {
  readonly name: string;
  /** It has no effect: Flotilla makes no zone. */
  readonly create: boolean;
}

/**
 * What the `ingress` module has only in an EKSCluster.
 * @validated
 */
export interface EksIngress {
  readonly dns?: {
    readonly public?: EksZone;
    readonly private?: EksZone;
    readonly overrides?: PlacementOverrides;
  };
}
