import { isDeepStrictEqual } from 'node:util';
import type { ClusterTree } from '../../engines/cluster-tree';
import { digestOf } from '../../kernel/file-digest';
import { helmNamesOf } from '../../kernel/helm/names';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../../kernel/kubernetes';
import { chartSourceOf } from '../chart-source';
import { valuesOf } from '../release-values';

export interface PlacedRelease {
  readonly unit: string;
  /** The cluster that it is on, if a hub installs it there. */
  readonly member?: string;
  /** Its HelmRelease. */
  readonly object: KubernetesObject;
}

/** One Helm release in the old and the new tree. At least one of them has it. */
export interface ReleasePair {
  readonly before?: PlacedRelease;
  readonly after?: PlacedRelease;
}

/** The releases of two versions of a cluster, paired by the names under which Helm knows them. */
export function releasePairs(before: ClusterTree, after: ClusterTree): ReleasePair[] {
  const [old, fresh] = [releasesOf(before), releasesOf(after)];
  return [...new Set([...fresh.keys(), ...old.keys()])].map((key) => ({ before: old.get(key), after: fresh.get(key) }));
}

/** Those that come, go, or may render other objects than before. */
export function changedReleases(before: ClusterTree, after: ClusterTree): ReleasePair[] {
  return releasePairs(before, after).filter(
    (pair) =>
      !pair.before ||
      !pair.after ||
      !isDeepStrictEqual(inputsOf(pair.before.object, before), inputsOf(pair.after.object, after)),
  );
}

function inputsOf(release: KubernetesObject, tree: ClusterTree): unknown[] {
  const source = chartSourceOf(release, tree);
  return [
    release.spec,
    valuesOf(release, tree, false),
    source.type === 'tree' ? digestOf(tree.files.contents(source.path)) : source,
    tree.inventory.kubernetesVersion,
  ];
}

function releasesOf({ units, inventory }: ClusterTree): Map<string, PlacedRelease> {
  const members = new Map(inventory.units.map(({ name, member }) => [name, member]));
  return new Map(
    units.flatMap(({ name: unit, objects }) =>
      objects
        .filter(({ object }) => apiOf(object) === HELM_RELEASE)
        .map(({ object }) => {
          const member = members.get(unit);
          const { targetNamespace, releaseName } = helmNamesOf(object);
          return [`${member} ${targetNamespace}/${releaseName}`, { unit, member, object }] as const;
        }),
    ),
  );
}
