import type { Construct } from 'constructs';
import { checkDisks } from '../../components/rook/disks';
import type { CephStorage } from '../../components/rook/props';
import { Rook } from '../../components/rook/rook';
import { selectionOf } from '../../components/rook/values';
import { Addon, type AddonProps, type AddonRules } from '../../core/addon';
import { type FleetPart, overridesOf, type PluginChart } from '../../core/fleet-part';

/** A Ceph cluster on each member. `extraArgs` takes the values of both of Rook's charts. */
export interface DistributedStorageConfig extends PluginChart {
  readonly storage: CephStorage;
}

export interface DistributedStoragePart extends DistributedStorageConfig, FleetPart {}

/** @validated */
export interface DistributedStoragePluginProps extends DistributedStoragePart, AddonProps {}

/** Rook and a Ceph cluster, whose block storage becomes the default StorageClass. */
export class DistributedStoragePlugin extends Addon {
  /** @internal */
  static readonly rules: AddonRules<DistributedStoragePart> = {
    schema: 'DistributedStoragePluginProps',
    check: ({ storage, extraArgs }, report) =>
      checkDisks(selectionOf(storage, extraArgs), report.at('storage', 'storage')),
  };

  constructor(scope: Construct, id: string, props: DistributedStoragePluginProps) {
    super(scope, id);
    this.assemble(DistributedStoragePlugin.rules, props, () => {
      new Rook(this, props.storage, overridesOf(props), props);
    });
  }
}
