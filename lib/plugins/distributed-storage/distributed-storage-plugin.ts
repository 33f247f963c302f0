import type { Construct } from 'constructs';
import { Addon, type AddonRules } from '../../addon';
import { overridesOf } from '../../components/kurator/fleet-part';
import { checkDisks } from '../../components/rook/disks';
import { Rook } from '../../components/rook/rook';
import { chosenSpec } from '../../components/rook/values';
import type { DistributedStoragePart, DistributedStoragePluginProps } from './props';

/** Rook and a Ceph cluster, whose block storage becomes the default StorageClass once it has disks. */
export class DistributedStoragePlugin extends Addon {
  static readonly rules: AddonRules<DistributedStoragePart, 'distributedStorage'> = {
    key: 'distributedStorage',
    schema: 'DistributedStoragePluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 130 },
    check: ({ storage, extraArgs }, report) =>
      checkDisks(chosenSpec(storage, extraArgs), report.at('storage', 'storage')),
  };

  constructor(scope: Construct, id: string, props: DistributedStoragePluginProps) {
    super(scope, id);
    this.assemble(DistributedStoragePlugin.rules, props, () => {
      new Rook(this, props.storage, overridesOf(props), props);
    });
  }
}
