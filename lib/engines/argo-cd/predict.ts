import { listAt, mapAt, valueAt } from '../../base/json';
import { shellCommand } from '../../base/shell';
import { apiOf, HELM_RELEASE, identityOf, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import { isKeptByHelm } from '../../kernel/protection/marks';
import type { ClusterTree } from '../cluster-tree';
import { type Departure, MARK_FIRST } from '../departure';
import { kubectl } from '../removal';
import { optionsOf } from './guards';
import { CASCADE, SYNC_OPTIONS } from './names';

interface Placed {
  readonly object: KubernetesObject;
  readonly unit: string;
  readonly application: KubernetesObject;
}

/**
 * Argo CD prunes by the guards on the live object, and deletes by the finalizer on the live Application: the old tree put
 * both there. Applications take a commit in no set order.
 */
export function predictArgoCd(before: ClusterTree, after: ClusterTree): Departure[] {
  const places = placesOf(after);
  const applications = new Map(
    after.units.flatMap(({ sets }) => sets.map(({ owner: { object } }) => [object.metadata.name, object] as const)),
  );
  return [...placesOf(before)].flatMap(([key, { object, unit, application }]): Departure[] => {
    const now = places.get(key);
    if (now?.unit === unit) return [];
    if (apiOf(object) === HELM_RELEASE) {
      const base = { object, unit, removal: uninstall(application) };
      if (now) return [{ ...base, fate: 'moved', movesTo: now.unit }];
      return [{ ...base, fate: cascades(application) ? 'deleted' : 'left' }];
    }
    const successor = applications.get(application.metadata.name);
    const goes = successor ? isPruned(object, successor) : isDeletedWith(object, application);
    const base = { object, unit, removal: kubectl('delete', object) };
    if (!now) return [{ ...base, fate: goes ? 'deleted' : 'left' }];
    const move = { ...base, movesTo: now.unit };
    return [goes ? { ...move, fate: 'maybe-deleted', firstCommit: MARK_FIRST } : { ...move, fate: 'moved' }];
  });
}

function isPruned(object: KubernetesObject, application: KubernetesObject): boolean {
  const prunes = valueAt(application, 'spec', 'syncPolicy', 'automated', 'prune') === true;
  return prunes && !isGuarded(object, application, 'Prune');
}

function isDeletedWith(object: KubernetesObject, application: KubernetesObject): boolean {
  return cascades(application) && !isCrd(object) && !isKeptByHelm(object) && !isGuarded(object, application, 'Delete');
}

/** The object's own option wins over its Application's. With `confirm` it stays until somebody agrees. */
function isGuarded(object: KubernetesObject, application: KubernetesObject, option: 'Prune' | 'Delete'): boolean {
  const options = [...optionsOf(object, SYNC_OPTIONS), ...listAt(application, 'spec', 'syncPolicy', 'syncOptions')];
  return /=(false|confirm)$/.test(options.map(String).find((one) => one.startsWith(`${option}=`)) ?? '');
}

function cascades(application: KubernetesObject): boolean {
  return listAt(application, 'metadata', 'finalizers').includes(CASCADE);
}

/** There is no Helm release to uninstall. The objects still name their Application, so one of that name takes them along. */
function uninstall(application: KubernetesObject): string {
  const { apiVersion, kind, metadata } = application;
  const { project, source, destination } = mapAt(application, 'spec');
  const { name, namespace } = metadata;
  const heir = {
    apiVersion,
    kind,
    metadata: { name, namespace, finalizers: [CASCADE] },
    spec: { project, source, destination },
  };
  return `${shellCommand('echo', JSON.stringify(heir))} | kubectl create -f - && ${kubectl('delete', application)}`;
}

/** Every manifest by what makes it the same object, and every release by its Application. */
function placesOf({ units }: ClusterTree): Map<string, Placed> {
  const places = new Map<string, Placed>();
  for (const { name: unit, sets } of units) {
    for (const { owner, objects } of sets) {
      for (const { object, standIn } of objects) {
        const placed = { object, unit, application: owner.object };
        if (!standIn) places.set(identityOf(object), placed);
        else if (apiOf(object) === HELM_RELEASE) places.set(owner.object.metadata.name, placed);
      }
    }
  }
  return places;
}
