import type { Construct } from 'constructs';
import { defineRegistry, oncePerApp, type StringMap } from '../addon';
import type { RancherClusterConfig } from './props';
import type { RolloutPlan } from './rollout-plan';

// What constructs tell the engines about Rancher Fleet's own features.

/** The settings of the cluster's Cluster object. */
export const RANCHER_CLUSTER = defineRegistry<RancherClusterConfig>('flotilla/rancher-cluster');

/** The ids of the shards of the Rancher Fleet that a cluster runs. */
export const FLEET_SHARDS = defineRegistry<readonly string[]>('flotilla/fleet-shards');

/** A group of a fleet, with the clusters that it selects. */
export interface MemberGroup {
  readonly name: string;
  readonly labels?: StringMap;
  readonly members: readonly string[];
}

/** What spans the clusters of an app. */
export interface FleetRecords {
  /** The plans of the bundles that have a rollout strategy. */
  readonly rollouts: RolloutPlan[];
  readonly groups: MemberGroup[];
}

export function fleetRecordsOf(scope: Construct): FleetRecords {
  return oncePerApp(scope, ['flotilla/fleet-records'], () => ({ rollouts: [], groups: [] }));
}
