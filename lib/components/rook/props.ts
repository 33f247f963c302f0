import type { JsonObject, StringMap, Toleration } from '../../addon';

/** Where a Ceph daemon's pods run. The fields are those of a pod. */
export type DaemonPlacement = {
  readonly nodeAffinity?: JsonObject;
  readonly podAffinity?: JsonObject;
  readonly podAntiAffinity?: JsonObject;
  readonly tolerations?: readonly Toleration[];
  readonly topologySpreadConstraints?: readonly JsonObject[];
};

export interface CephDaemon {
  /** For the daemon's Deployments and pods. */
  readonly annotations?: StringMap;
  /** For the daemon's Deployments and pods. */
  readonly labels?: StringMap;
  /** @default - the cluster's placement */
  readonly placement?: DaemonPlacement;
}

export interface CephMonitors extends CephDaemon {
  /**
   * Each needs a node of its own. An odd number makes the best use of them.
   * @default 3
   * @asType integer
   * @minimum 1
   * @maximum 9
   */
  readonly count?: number;
}

export interface CephManagers extends CephDaemon {
  /**
   * The second is a standby.
   * @default 2
   * @asType integer
   * @minimum 1
   * @maximum 2
   */
  readonly count?: number;
}

export type StorageDevice = {
  /** Such as `sdb`, or a path under `/dev/disk/by-id`. */
  readonly name: string;
  /** Rook's settings for the device's OSDs. */
  readonly config?: StringMap;
};

export type StorageNode = {
  /** The node's label `kubernetes.io/hostname`. */
  readonly name: string;
  /** @default - the devices named for all nodes */
  readonly devices?: readonly StorageDevice[];
};

/** The disks that Ceph formats and uses. */
export type StorageSelection = {
  /** @default - true unless `nodes` is given */
  readonly useAllNodes?: boolean;
  readonly nodes?: readonly StorageNode[];
  /** On every node that names none of its own. */
  readonly devices?: readonly StorageDevice[];
  /**
   * Lets Rook format every empty disk of the chosen nodes, also those that are attached later.
   * @default false
   */
  readonly useAllDevices?: boolean;
};

export interface CephStorage {
  /**
   * The folder on each node in which Ceph keeps its configuration and the monitors' data.
   * @default '/var/lib/rook'
   * @pattern ^/\S+
   */
  readonly dataDirHostPath?: string;
  readonly monitor?: CephMonitors;
  readonly manager?: CephManagers;
  /** @default - no disk */
  readonly storage?: StorageSelection;
}
