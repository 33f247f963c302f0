import type { Inventory } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { TreeFiles } from './tree-files';

export interface TreeObject {
  readonly object: KubernetesObject;
  /** The file that holds it, as messages show it. */
  readonly file: string;
  /** It only describes what the engine does, in Flux's or Fleet's terms, and the cluster does not get it. */
  readonly standIn?: boolean;
}

/** Objects that an engine applies and prunes as one set. */
export interface ApplySet {
  /** The Flux Kustomization, Rancher Fleet Bundle or Argo CD Application that applies them. */
  readonly owner: TreeObject;
  /** A Helm release is given as a Flux HelmRelease and its source, whatever the engine. */
  readonly objects: readonly TreeObject[];
}

export interface TreeUnit {
  readonly name: string;
  /** The owner of its first set. */
  readonly kustomization: TreeObject;
  readonly sets: readonly ApplySet[];
  /** The objects of all its sets. */
  readonly objects: readonly TreeObject[];
  /** Every unit that is ready before this one starts, directly or through others. */
  readonly after: ReadonlySet<string>;
}

/** What an engine reads of one cluster. */
export interface ClusterContent {
  /** In an order in which they install. */
  readonly units: readonly TreeUnit[];
  /** The text of files that are not a unit's objects, such as local charts, by path. */
  otherFiles(): ReadonlyMap<string, string>;
  /** The path in the tree of a release's chart, a folder or an archive, if the chart lies there. */
  localChart(release: KubernetesObject): string | undefined;
}

/** One cluster of a finished tree. */
export interface ClusterTree extends ClusterContent {
  readonly name: string;
  /** The whole tree. */
  readonly files: TreeFiles;
  readonly inventory: Inventory;
}

/** What applies one of a tree's objects or releases. */
export function ownerIn({ units }: ClusterContent, object: KubernetesObject): KubernetesObject | undefined {
  return units.flatMap(({ sets }) => sets).find(({ objects }) => objects.some((one) => one.object === object))?.owner
    .object;
}
