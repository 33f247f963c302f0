import { mapAt, stringAt, valueAt } from '../../base/json';
import { shellCommand } from '../../base/shell';
import { apiOf, HELM_RELEASE, identityOf, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import { isKeptByHelm } from '../../kernel/protection/marks';
import type { ClusterTree } from '../cluster-tree';
import { type Departure, type Fate, MARK_FIRST } from '../departure';
import { kubectl } from '../removal';

const KEEP_FIRST = 'leave it where it is, and set keep: true on its unit, or keepResources on its bundle';

/** A bundle on one cluster. Fleet installs each as one Helm release, also a bundle of plain manifests. */
interface Deployed {
  readonly unit: string;
  readonly bundle: KubernetesObject;
  /** As `namespace/name`. */
  readonly release: string;
  /** Its manifests, or the HelmRelease that stands for its chart, by what makes each the same one. */
  readonly content: ReadonlyMap<string, KubernetesObject>;
}

/**
 * Helm deletes what leaves a release unless the object is marked, without asking who owns it by then. A bundle that
 * goes is uninstalled, unless it was last deployed with `keepResources`.
 */
export function predictRancherFleet(before: ClusterTree, after: ClusterTree): Departure[] {
  const [earlier, later] = [deployedIn(before), deployedIn(after)];
  const homes = new Map(later.flatMap((one) => [...one.content.keys()].map((key) => [key, one] as const)));
  return earlier.flatMap((old) =>
    [...old.content].flatMap(([key, object]): Departure[] => {
      const home = homes.get(key);
      if (home && isSame(old, home)) return [];
      const base = { object, unit: old.unit, removal: removalOf(object, old) };
      const fate = fateOf(object, old, later);
      if (!home) return [{ ...base, fate, hazard: fate === 'maybe-deleted' ? lateCleanUp(old) : undefined }];
      const move = { ...base, movesTo: home.unit };
      // An upgrade reads the live object's mark, which the new bundle may have removed by then.
      const staysMarked = isMarked(home.content.get(key) ?? object, home) || !later.some((one) => isSame(one, old));
      if (fate === 'left' && staysMarked) return [{ ...move, fate: 'moved', hazard: refusal(object, home, earlier) }];
      const firstCommit = isChart(object) ? KEEP_FIRST : `${MARK_FIRST}, which it keeps in the second commit`;
      return [{ ...move, fate: 'maybe-deleted', firstCommit }];
    }),
  );
}

function fateOf(object: KubernetesObject, old: Deployed, later: readonly Deployed[]): Fate {
  if (isMarked(object, old)) return 'left';
  if (later.some((one) => isSame(one, old))) return 'deleted';
  if (valueAt(old.bundle, 'spec', 'keepResources')) return 'left';
  return later.some(({ bundle }) => bundle.metadata.name === old.bundle.metadata.name) ? 'maybe-deleted' : 'deleted';
}

function lateCleanUp({ bundle, release }: Deployed): string {
  return `Bundle ${bundle.metadata.name} now installs another Helm release than ${release}, which only the agent's periodic clean-up uninstalls.`;
}

/** Fleet's upgrades take objects over, and a first install only if it is told to. */
function refusal(object: KubernetesObject, home: Deployed, earlier: readonly Deployed[]): string | undefined {
  const adopts =
    valueAt(home.bundle, 'spec', 'helm', 'takeOwnership') || earlier.some(({ release }) => release === home.release);
  if (adopts || isChart(object)) return undefined;
  return `The new bundle ${home.bundle.metadata.name} fails to install until it has helm.takeOwnership.`;
}

function isMarked(object: KubernetesObject, { bundle }: Deployed): boolean {
  return isKeptByHelm(object) || (isCrd(object) && !valueAt(bundle, 'spec', 'deleteCRDResources'));
}

function isSame(a: Deployed, b: Deployed): boolean {
  return a.bundle.metadata.name === b.bundle.metadata.name && a.release === b.release;
}

function isChart(object: KubernetesObject): boolean {
  return apiOf(object) === HELM_RELEASE;
}

function removalOf(object: KubernetesObject, { release }: Deployed): string {
  const [namespace = '', name = ''] = release.split('/');
  return isChart(object) ? shellCommand('helm', '-n', namespace, 'uninstall', name) : kubectl('delete', object);
}

function deployedIn({ units }: ClusterTree): Deployed[] {
  return units.flatMap((unit) =>
    unit.sets.map(({ owner: { object: bundle }, objects: all }) => {
      const { namespace, defaultNamespace } = mapAt(bundle, 'spec');
      const release = `${namespace ?? defaultNamespace}/${stringAt(bundle, 'spec', 'helm', 'releaseName')}`;
      const objects = all.map(({ object }) => object);
      // A chart's source is given beside it for the checks, and is on no cluster.
      const chart = objects.find(isChart);
      const content = new Map(chart ? [[release, chart]] : objects.map((object) => [identityOf(object), object]));
      return { unit: unit.name, bundle, release, content };
    }),
  );
}
