import type { EngineCapabilities } from '../kernel/capabilities';
import type { DrivenMember } from '../kernel/driven';
import type { Inventory } from '../kernel/inventory';
import type { ClusterModel } from '../kernel/model';
import type { TreeSource } from '../kernel/tree-app';
import type { ClusterContent, ClusterTree } from './cluster-tree';
import type { Delivery, DeliveryContext } from './delivery';
import type { Departure } from './departure';
import type { TreeFiles } from './tree-files';

/** A GitOps engine: what it can do, how its tree is written and read back, and what it does with a change. */
export interface Engine {
  /** As messages name it. */
  readonly title: string;
  readonly can: EngineCapabilities;
  /** The folder of a tree that has a folder for each cluster: empty, or with a trailing slash. */
  readonly clustersFolder: string;
  readonly location: TreeLocation;
  /** Starts one run of writing. */
  write(context: DeliveryContext): Delivery;
  /** Folds the members that a hub drives into the hub. Absent if the engine cannot reach other clusters that way. */
  drive?(
    hub: ClusterModel,
    members: readonly { member: ClusterModel; access: DrivenMember }[],
    source: TreeSource,
  ): { hub: ClusterModel; members: ClusterModel[] };
  /** Reads what the engine would apply to the cluster in `folder`. Throws a `ConfigError` on a broken tree. */
  read(files: TreeFiles, folder: string, inventory: Inventory): ClusterContent;
  /** What becomes of each object and release that leaves its place when a cluster that runs `before` gets `after`. */
  predict(before: ClusterTree, after: ClusterTree): Departure[];
  readonly advice: {
    /** What happens to a cluster whose files leave the tree, and what to do then. */
    readonly clusterRemoved: { readonly consequence: string; readonly step: string };
    /** How to stop the engine without uninstalling anything. */
    readonly handOver: string;
  };
}

/** How an engine's files say where the tree is in the repository. */
export interface TreeLocation {
  /** The path from the repository's root; absent if the tree is another engine's, or names none. */
  pathOf(files: TreeFiles): string | undefined;
  /** A file's text as it would be in a tree at another path. */
  moved(file: string, text: string, from: string, to: string): string;
  /** What has to be applied again when the path changes. */
  readonly entryPoint: string;
}
