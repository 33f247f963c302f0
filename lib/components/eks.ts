import { defineService, type Placement, type ReleaseOverrides, type StringMap } from '../addon';

export const EKS_NAMESPACE = 'kube-system';

/** The cluster is one of EKS. */
export const EKS = defineService<true>('flotilla/eks');

/** What a program takes that calls AWS for a cluster. */
export interface AwsComponentOptions {
  readonly clusterName: string;
  readonly region: string;
  readonly placement: Placement;
  /** Those of its service account. */
  readonly annotations?: StringMap;
  readonly overrides?: ReleaseOverrides;
}
