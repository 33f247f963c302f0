import { listAt } from '../../base/json';
import { shellCommand } from '../../base/shell';
import type { Departure } from '../../engines/departure';
import { helmNamesOf } from '../../kernel/helm/names';
import type { Inventory, UnitRecord } from '../../kernel/inventory';
import { apiOf, describeObject, groupOf, HELM_RELEASE, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import { dataOf, hasClaimTemplates } from '../../kernel/protection/kinds';
import { choiceFor } from '../../kernel/protection/marks';
import { isProtectionRenderer } from '../../kernel/protection/post-renderer';
import { claimRemoval, takesClaimsAlong } from './cascade';
import type { Destruction } from './model';

const SAVE = 'Save what you still need first.';

/** The departures that need an acknowledgement: lost data, something left running, or an unsafe move. */
export function lossesOf(
  before: Inventory,
  after: Inventory,
  departures: readonly Departure[],
  isRendered: (release: KubernetesObject) => boolean,
): Destruction[] {
  const remaining = new Set(after.units.map(({ name }) => name));
  return before.units.flatMap((unit) => {
    const own = departures.filter((one) => one.unit === unit.name);
    const lossOf = (one: Departure): Destruction[] =>
      departureLoss(one, dataIn(one.object, unit, before, isRendered(one.object)));
    if (remaining.has(unit.name)) return own.flatMap(lossOf);
    const left = own.filter(({ fate, hazard }) => fate === 'left' && hazard === undefined);
    return [...unitLoss(unit, left, own), ...own.filter((one) => !left.includes(one)).flatMap(lossOf)];
  });
}

/** The same for the objects that leave one release. A chart has dozens of CRDs, so those that stay are one entry. */
export function chartLosses(departures: readonly Departure[]): Destruction[] {
  const crds = departures.filter(({ object, fate }) => isCrd(object) && fate === 'left');
  const [first, second] = crds;
  const lossOf = (one: Departure): Destruction[] => departureLoss(one, objectData(one.object));
  if (!first || !second) return departures.flatMap(lossOf);
  const names = crds.map(({ object }) => object.metadata.name);
  return [
    ...departures.filter((one) => !crds.includes(one)).flatMap(lossOf),
    {
      unit: first.unit,
      change: `${names.length} CRDs go away, ${names[0]} among them`,
      consequence: 'They are left on the cluster, with every object of their kinds, and get no more updates.',
      cleanUp: [SAVE, shellCommand('kubectl', 'delete', 'crd', ...names)],
    },
  ];
}

/** One entry for all that a removed unit leaves running. */
function unitLoss(unit: UnitRecord, left: readonly Departure[], all: readonly Departure[]): Destruction[] {
  const data = unitData(unit);
  const has = data ? `It has ${data}. ` : '';
  const [heir, other] = new Set(all.map(({ fate, movesTo }) => (fate === 'moved' ? movesTo : undefined)));
  if (heir !== undefined && other === undefined && all.every(({ fate }) => fate === 'moved') && data) {
    const consequence = `${has}The new unit takes all of it over, and nothing is deleted.`;
    return [{ unit: unit.name, change: `unit ${unit.name} is renamed to ${heir}`, consequence, cleanUp: [] }];
  }
  if (left.every(({ object }) => isHarmless(object))) return [];
  const rest = all.some(({ fate }) => fate === 'deleted');
  const what = rest ? `Of its objects, ${left.map(({ object }) => describeObject(object)).join(', ')} are` : 'It is';
  return [
    {
      unit: unit.name,
      change: `unit ${unit.name} goes away`,
      consequence: `${has}${what} left running, with no more updates.`,
      cleanUp: [SAVE, ...new Set(left.toSorted(releasesFirst).flatMap(removalSteps))],
    },
  ];
}

/** What needs an acknowledgement about one object or release. `data` is what it holds, if anything. */
function departureLoss(departure: Departure, data: string | undefined): Destruction[] {
  const { object, unit, fate, movesTo, hazard, firstCommit } = departure;
  const stops =
    hazard !== undefined ||
    (fate === 'left' ? !isHarmless(object) : fate !== 'moved' && (data !== undefined || movesTo !== undefined));
  if (!stops) return [];
  const place = movesTo === unit ? 'moves within its unit' : `moves from unit ${unit} to ${movesTo}`;
  const twoCommits = firstCommit && [
    `To be safe, make two commits. In the first, ${firstCommit}.`,
    'Push the second, with this change, once every cluster is Ready at the first: an engine fetches only the newest commit.',
  ];
  const steps = fate === 'left' ? removalSteps(departure) : remainsOf(object);
  return [
    {
      unit,
      change: `${describeObject(object)} ${movesTo === undefined ? 'goes away' : place}`,
      consequence: [consequenceOf(departure, data), hazard].filter(Boolean).join(' '),
      cleanUp: twoCommits || (fate === 'moved' ? [] : [SAVE, ...steps]),
    },
  ];
}

function consequenceOf({ object, fate, movesTo }: Departure, data: string | undefined): string {
  if (fate === 'moved') return 'It is not deleted.';
  if (fate === 'left') return `It is left on the cluster${data ? `, with ${data}` : ''}, and gets no more updates.`;
  const verb = isRelease(object) ? 'uninstalled' : 'deleted';
  const how = fate === 'deleted' ? `is ${verb}` : `may be ${verb}`;
  const why =
    movesTo !== undefined
      ? ' on the way: its old owner does not wait for the new one'
      : fate === 'deleted'
        ? ''
        : ': nothing on the cluster protects it';
  if (isRelease(object)) {
    const inside = keepsData(object)
      ? 'Its PVCs, CRDs and other protected objects stay, but a release of another name or chart starts empty.'
      : 'What its chart does not keep is deleted, PVCs included.';
    return `${data ? `It has ${data}. ` : ''}It ${how}${why}. ${inside}`;
  }
  if (hasClaimTemplates(object) && !takesClaimsAlong(object)) return `It ${how}${why}. Its PVCs stay, unused.`;
  return `It ${how}${data ? `, and with it ${data}` : ''}${why}.`;
}

/** What an object of the old tree holds, unless the user has allowed its deletion. */
function dataIn(
  object: KubernetesObject,
  unit: UnitRecord,
  { releases }: Inventory,
  isRendered: boolean,
): string | undefined {
  if (choiceFor(object) === false) return undefined;
  if (object.sops) return 'the values that were sealed in it';
  if (!isRelease(object))
    return objectData(object) ?? (unit.network && !isHarmless(object) ? 'the pod network' : undefined);
  const { releaseName } = helmNamesOf(object);
  const isStateless = releases.some(
    (one) => one.unit === unit.name && one.releaseName === releaseName && one.stateless,
  );
  if (isStateless) return unit.provides && crdsOf(unit.provides);
  return unitData(unit) ?? (unit.foreign && !isRendered ? 'whatever claims and CRDs its chart makes' : undefined);
}

function objectData(object: KubernetesObject): string | undefined {
  if (choiceFor(object) === false) return undefined;
  return hasClaimTemplates(object) ? 'its PVCs' : dataOf(object);
}

function unitData({ holdsData, network, provides }: UnitRecord): string | undefined {
  const all = [holdsData, network && 'the pod network', provides && crdsOf(provides)];
  return all.filter(Boolean).join('; ') || undefined;
}

function crdsOf(apis: readonly string[]): string {
  return `the CRDs of ${apis.join(', ')}, with every object of those kinds`;
}

/** When it is left behind, it runs no pod and grants no access. */
function isHarmless(object: KubernetesObject): boolean {
  return apiOf(object) === '/Namespace' || groupOf(object) === 'source.toolkit.fluxcd.io';
}

function removalSteps({ object, removal, member }: Departure): string[] {
  return [member === undefined ? removal : `${removal}  # on cluster ${member}`, ...remainsOf(object)];
}

/** How to remove what stays after the object itself has gone. */
function remainsOf(object: KubernetesObject): string[] {
  if (hasClaimTemplates(object)) return takesClaimsAlong(object) ? [] : [claimRemoval(object)];
  if (!isRelease(object)) return [];
  const list = shellCommand('kubectl', '-n', helmNamesOf(object).targetNamespace, 'get', 'pvc,crd');
  return [`${list}  # then delete those that the chart has left`];
}

/** An uninstall may need the objects beside it, and a namespace takes everything along. */
function releasesFirst(a: Departure, b: Departure): number {
  const rank = ({ object }: Departure): number => (isRelease(object) ? 0 : isHarmless(object) ? 2 : 1);
  return rank(a) - rank(b);
}

function keepsData(release: KubernetesObject): boolean {
  return listAt(release, 'spec', 'postRenderers').some(isProtectionRenderer);
}

function isRelease(object: KubernetesObject): boolean {
  return apiOf(object) === HELM_RELEASE;
}
