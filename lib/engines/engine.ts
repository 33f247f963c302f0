import type { EngineCapabilities } from '../kernel/capabilities';
import type { DrivenMember } from '../kernel/driven';
import type { Inventory } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { ClusterModel } from '../kernel/model';
import type { TreeSource } from '../kernel/tree-app';
import type { ClusterContent, ClusterTree } from './cluster-tree';
import type { Delivery, DeliveryContext, EngineProps } from './delivery';
import type { Departure } from './departure';
import type { TreeFiles } from './tree-files';

/** A GitOps engine: what it can do, how its tree is written and read back, and what it does with a change. */
export interface Engine {
  /** As messages name it. */
  readonly title: string;
  readonly can: EngineCapabilities;
  readonly source: {
    /** Its objects name the repository, so that must be known. */
    readonly needsUrl: boolean;
    readonly readsArtifacts: boolean;
    /** The Secret with the key for SSH, where that is not named after a source object. */
    readonly defaultSecret?: string;
  };
  /** The props that are refused with any other engine. */
  readonly ownProps?: readonly (keyof EngineProps)[];
  /** The namespace in which it runs on each cluster, which policies must exempt as they do Flux's. */
  namespaceOf?(props: EngineProps): string | undefined;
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
  /** Absent if Helm installs its releases. */
  readonly renderedCharts?: RenderedCharts;
  readonly advice: {
    /** What happens to a cluster whose files leave the tree, and what to do then. */
    readonly clusterRemoved: { readonly consequence: string; readonly step: string };
    /** How to stop the engine without uninstalling anything. */
    readonly handOver: string;
  };
}

/** How an engine differs from Helm when it applies what a chart renders. It deletes no CRD of a chart. */
export interface RenderedCharts {
  /** The objects of one release that it cannot install, though Helm can. */
  objections(objects: readonly KubernetesObject[]): Objection[];
  /** Whether it makes an object anew at each sync. */
  isHook(object: KubernetesObject): boolean;
  /** Whether it writes a field only when it makes the object. `owner` is that of the release's apply set. */
  isWrittenOnce(owner: KubernetesObject, object: KubernetesObject, path: readonly string[]): boolean;
}

export interface Objection {
  readonly object: KubernetesObject;
  /** @default 'error' */
  readonly severity?: 'warning';
  readonly message: string;
  readonly fix: string;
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
