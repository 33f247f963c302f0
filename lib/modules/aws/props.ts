import type {
  AddonProps,
  KeylessCredentials,
  OptionalPackageProps,
  OptionalReleaseProps,
  PlacementOverrides,
  StringMap,
  Switch,
} from '../../addon';

/** A program that calls AWS with the role of its service account. */
export interface AwsPackageConfig extends OptionalPackageProps {
  /** @default - EKS Pod Identity */
  readonly credentials?: KeylessCredentials;
}

export interface EbsStorageClassConfig extends Switch {
  /**
   * The driver's parameters, which replace the default ones. They cannot be changed later.
   * @default - encrypted gp3 volumes
   */
  readonly parameters?: StringMap;
}

/** What a cluster on EKS needs beside its load balancers and DNS. */
export interface AwsConfig {
  /** @format aws-region */
  readonly region: string;
  /**
   * The cluster's name at AWS.
   * @default - the cluster's own name
   * @pattern ^[0-9A-Za-z][-\w]*$
   */
  readonly clusterName?: string;
  /** Adds and removes nodes. Its service account is `kube-system/cluster-autoscaler`. */
  readonly clusterAutoscaler?: AwsPackageConfig;
  /** Drains a node before AWS takes it away. */
  readonly nodeTerminationHandler?: OptionalReleaseProps;
  /** Switch it off where it is an EKS add-on. Its service account is `kube-system/ebs-csi-controller-sa`. */
  readonly ebsCsiDriver?: AwsPackageConfig;
  /** The CSI snapshot controller and its CRDs. Switch it off where it is an EKS add-on. */
  readonly ebsSnapshotController?: OptionalPackageProps;
  /** The cluster's default StorageClass, `ebs-sc`. */
  readonly storageClass?: EbsStorageClassConfig;
  /** The VolumeSnapshotClass `ebs-sc`, which Velero uses. */
  readonly snapshotClass?: Switch;
  /** @default - the cluster's placement */
  readonly overrides?: PlacementOverrides;
}

/** @validated */
export interface AwsModuleProps extends AwsConfig, AddonProps {}
