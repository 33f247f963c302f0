import { isDeepStrictEqual } from 'node:util';
import { listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { helmNamesOf } from '../../kernel/helm/names';
import { apiOf, HELM_RELEASE, identityOf, type KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterTree, TreeUnit } from '../cluster-tree';
import { type Departure, type Fate, MARK_FIRST } from '../departure';
import { chartOf } from '../release-chart';
import { kubectl } from '../removal';

/** The labels and annotations at which kustomize-controller does not prune. */
const EXEMPTIONS = { prune: 'disabled', reconcile: 'disabled', ssa: 'ignore' };

interface Placed {
  readonly object: KubernetesObject;
  readonly unit: TreeUnit;
}

/**
 * Flux prunes by the mark on the live object, which the old tree put there. It skips an object that another
 * Kustomization has applied since, but runs its Kustomizations in no set order.
 */
export function predictFlux(before: ClusterTree, after: ClusterTree): Departure[] {
  const places = placesOf(after);
  const units = new Map(after.units.map((unit) => [unit.name, unit]));
  const releases = new Map(
    [...places.values()].flatMap((one) => (isRelease(one.object) ? [[helmKey(one.object), one] as const] : [])),
  );
  return [...placesOf(before)].flatMap(([key, old]): Departure[] => {
    const { object, unit } = old;
    const now = places.get(key);
    const replaced = now !== undefined && isRelease(object) && isReplaced(old, before, now, after);
    if (now?.unit.name === unit.name && !replaced) return [];
    const member = valueAt(unit.kustomization.object, 'spec', 'kubeConfig')
      ? before.inventory.units.find(({ name }) => name === unit.name)?.member
      : undefined;
    const base = { object, unit: unit.name, member, removal: kubectl('delete', object) };
    if (replaced) return [{ ...base, fate: 'deleted' }];
    const successor = units.get(unit.name);
    const fate = fateOf(object, unit, successor);
    if (now) {
      const isSafe = fate === 'left' || [unit, successor].every((one) => one && waitsFor(one, now.unit));
      const move = { ...base, movesTo: now.unit.name };
      return [isSafe ? { ...move, fate: 'moved' } : { ...move, fate: 'maybe-deleted', firstCommit: MARK_FIRST }];
    }
    const heir = isRelease(object) ? releases.get(helmKey(object)) : undefined;
    if (heir) return [renamed(base, fate, heir)];
    if (fate !== 'maybe-deleted') return [{ ...base, fate }];
    const firstCommit = 'keep it in the tree, and make every other change, such as the upgrade of Flotilla';
    return [{ ...base, fate, firstCommit }];
  });
}

/** A HelmRelease that goes while another one names the same Helm release. */
function renamed(base: Omit<Departure, 'fate'>, fate: Fate, heir: Placed): Departure {
  const suspend = kubectl('patch', base.object, '--type=merge', '-p', '{"spec":{"suspend":true}}');
  return {
    ...base,
    fate,
    // Flux does not uninstall the release of a suspended HelmRelease.
    removal: `${suspend} && ${base.removal}`,
    hazard: `HelmRelease ${heir.object.metadata.name} takes over the same Helm release, and ${
      fate === 'left' ? 'the two would upgrade it in turn' : 'the old one uninstalls it'
    }.`,
    firstCommit: fate === 'left' ? undefined : 'set spec.suspend on the old HelmRelease',
  };
}

function fateOf(object: KubernetesObject, unit: TreeUnit, successor: TreeUnit | undefined): Fate {
  const owner = unit.kustomization.object;
  const { prune, suspend, deletionPolicy = 'MirrorPrune', commonMetadata } = mapAt(owner, 'spec');
  if (isExempt(object.metadata) || isExempt(commonMetadata)) return 'left';
  if (!successor) {
    const deletes = deletionPolicy === 'MirrorPrune' ? prune : deletionPolicy !== 'Orphan';
    return deletes && !suspend && !isExempt(owner.metadata) ? 'deleted' : 'left';
  }
  // The unit may read the new commit just before or just after the root gives it the new flag.
  if (prune !== valueAt(successor.kustomization.object, 'spec', 'prune')) return 'maybe-deleted';
  return prune ? 'deleted' : 'left';
}

function isExempt(metadata: unknown): boolean {
  return Object.entries(EXEMPTIONS).some(([key, value]) =>
    ['labels', 'annotations'].some(
      (field) => stringAt(metadata, field, `kustomize.toolkit.fluxcd.io/${key}`)?.toLowerCase() === value,
    ),
  );
}

/** Flux starts a Kustomization only once those in its `dependsOn` have applied the same commit. */
function waitsFor({ kustomization }: TreeUnit, other: TreeUnit): boolean {
  const { name } = other.kustomization.object.metadata;
  return listAt(kustomization.object, 'spec', 'dependsOn').some((entry) => stringAt(entry, 'name') === name);
}

/** helm-controller uninstalls a release when one of its names, or its chart's name, changes. */
function isReplaced(old: Placed, before: ClusterTree, now: Placed, after: ClusterTree): boolean {
  return (
    !isDeepStrictEqual(helmNamesOf(old.object), helmNamesOf(now.object)) ||
    chartOf(old.object, before).name !== chartOf(now.object, after).name
  );
}

function isRelease(object: KubernetesObject): boolean {
  return apiOf(object) === HELM_RELEASE;
}

function helmKey(release: KubernetesObject): string {
  const { storageNamespace, releaseName } = helmNamesOf(release);
  return `${clusterKey(release)} ${storageNamespace}/${releaseName}`;
}

/** Tells apart the clusters that the objects of one hub reach. */
function clusterKey(applier: KubernetesObject): string {
  const { name = '', key = '' } = mapAt(applier, 'spec', 'kubeConfig', 'secretRef');
  return `${name}/${key}`;
}

/** Every object as it is on its cluster, by what makes it the same one. */
function placesOf({ units }: ClusterTree): Map<string, Placed> {
  const places = new Map<string, Placed>();
  for (const unit of units) {
    const cluster = clusterKey(unit.kustomization.object);
    const namespace = stringAt(unit.kustomization.object, 'spec', 'targetNamespace');
    for (const { object: written } of unit.objects) {
      const object =
        namespace && written.metadata.namespace
          ? { ...written, metadata: { ...written.metadata, namespace } }
          : written;
      places.set(`${cluster} ${identityOf(object)}`, { object, unit });
    }
  }
  return places;
}
