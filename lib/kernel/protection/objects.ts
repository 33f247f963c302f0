import { deepMerge, listAt, mapAt } from '../../base/json';
import { helmNamesOf } from '../helm/names';
import { apiOf, describeObject, HELM_RELEASE, isCrd, type KubernetesObject } from '../kubernetes';
import type { Entry } from '../model';
import { DATA_KINDS, dataOf, hasClaimTemplates, isUnknownResource } from './kinds';
import { choiceFor, marked, PROTECT, type ProtectionRule, RETAIN_CLAIMS, unmarked } from './marks';
import { protectionRenderer } from './post-renderer';

/** An entry whose object has its marks. */
export interface ProtectedEntry extends Entry {
  /** It stays on the cluster when it leaves the tree. */
  readonly isProtected: boolean;
  /** The data that it holds, for which its whole unit stays running when that is removed. */
  readonly holds?: string;
}

/** Marks one final object, by the user's choice or else by its kind. */
export function protectEntry(entry: Entry, rules: readonly ProtectionRule[], insideCharts = true): ProtectedEntry {
  const { object, unit } = entry;
  const own = object.metadata.annotations?.[PROTECT];
  if (own !== undefined && own !== 'true' && own !== 'false') {
    unit.report.error(`${describeObject(object)}: the annotation ${PROTECT} must be "true" or "false", in quotes`);
  }
  const isRelease = apiOf(object) === HELM_RELEASE;
  const isDeclaredStateless = unit.holdsData === false && isUnknownResource(object) && !entry.release?.templatesCrds;
  const choice = choiceFor(object, rules) ?? (isDeclaredStateless && !unit.network ? false : undefined);
  const inside = isRelease && insideCharts ? withProtectedChart(entry, rules) : object;
  if (choice === false) return { ...entry, object: unmarked(inside), isProtected: false };
  const holds = isRelease ? releaseData(entry) : objectData(object);
  const byDefault = isRelease
    ? (unit.keep ?? Boolean(holds || unit.holdsData || unit.network || entry.release?.templatesCrds))
    : dataOf(object) !== undefined || unit.network === true;
  const isProtected = choice ?? byDefault;
  const retaining = hasClaimTemplates(inside) ? withRetainedClaims(entry) : inside;
  return { ...entry, object: isProtected ? marked(retaining) : retaining, isProtected, holds };
}

/** A namespace or CRD is protected itself, but does not make its unit one that holds data. */
function objectData(object: KubernetesObject): string | undefined {
  if (hasClaimTemplates(object) || object.kind.startsWith('PersistentVolume')) return 'the volumes of its claims';
  if (object.kind === 'Namespace' || isCrd(object) || dataOf(object) === undefined) return undefined;
  return 'whatever its custom resources store';
}

/** Synth renders no chart, so one of the user's may hold anything unless its facts say what it renders. */
function releaseData({ unit, release }: Entry): string | undefined {
  const kinds = release?.renders && Object.keys(release.renders);
  const mayStore = kinds
    ? kinds.some((kind) => kind === 'StatefulSet' || Object.hasOwn(DATA_KINDS, kind))
    : unit.foreign;
  return (unit.foreign && mayStore) || unit.claimsStorage ? 'whatever its charts store' : undefined;
}

/** Ours comes last, so that it sees what the user's patches have marked, and no patch can remove it. */
function withProtectedChart({ object, unit }: Entry, rules: readonly ProtectionRule[]): KubernetesObject {
  const ours = protectionRenderer(helmNamesOf(object).targetNamespace, rules, unit.holdsData !== false);
  const postRenderers = [...listAt(object, 'spec', 'postRenderers'), ours];
  return { ...object, spec: { ...mapAt(object, 'spec'), postRenderers } };
}

function withRetainedClaims({ object, unit }: Entry): KubernetesObject {
  const policy = mapAt(object, 'spec', 'persistentVolumeClaimRetentionPolicy');
  if (!Object.values(policy).includes('Delete')) return object;
  unit.report.advise(
    `${describeObject(object)} keeps its PVCs: its persistentVolumeClaimRetentionPolicy is changed to Retain`,
    `to have Kubernetes delete them, annotate the StatefulSet with ${PROTECT}: "false"`,
  );
  return deepMerge(object, { spec: { persistentVolumeClaimRetentionPolicy: RETAIN_CLAIMS } }) as KubernetesObject;
}
