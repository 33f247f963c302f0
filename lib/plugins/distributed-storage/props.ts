import type { AddonProps } from '../../addon';
import type { FleetPart, KuratorVersions, PluginChart } from '../../components/kurator/fleet-part';
import type { CephStorage } from '../../components/rook/props';

/** A Ceph cluster on each member. `extraArgs` takes the values of all of Rook's charts. */
export interface DistributedStorageConfig extends PluginChart, KuratorVersions {
  readonly storage: CephStorage;
}

export interface DistributedStoragePart extends DistributedStorageConfig, FleetPart {}

/** @validated */
export interface DistributedStoragePluginProps extends DistributedStoragePart, AddonProps {}
