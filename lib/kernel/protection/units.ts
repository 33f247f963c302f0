import type { UnitDependencies } from '../dependencies';
import { apiOf, groupOf, HELM_RELEASE, isCrd } from '../kubernetes';
import type { UnitTraits } from '../order/unit-traits';
import { choiceFor, marked, rulesOf } from './marks';
import { type ProtectedEntry, protectEntry } from './objects';
import type { DataProtection } from './props';
import { nameForReferences, referencesOf } from './references';

export interface ProtectedUnit {
  readonly traits: UnitTraits;
  entries: readonly ProtectedEntry[];
  readonly holdsData?: string;
  /** All of it stays running when the whole unit leaves the tree. */
  kept: boolean;
}

/** Marks every object that must outlive its place in the tree, and says which units must. */
export function protectUnits(
  all: readonly UnitTraits[],
  settings: DataProtection | undefined,
  dependencies: ReadonlyMap<string, UnitDependencies>,
): ProtectedUnit[] {
  const units = all.map((traits): ProtectedUnit => {
    const { info } = traits;
    const rules = rulesOf(info.dataProtection, settings);
    const insideCharts = info.dataProtection?.insideCharts ?? settings?.insideCharts;
    const entries = traits.entries.map((entry) => protectEntry(entry, rules, insideCharts));
    const holdsData = info.holdsData || entries.find(({ holds }) => holds)?.holds;
    const hasCrds = entries.some((one) => one.isProtected && (isCrd(one.object) || one.release?.templatesCrds));
    return { traits, entries, holdsData, kept: info.keep ?? Boolean(holdsData || info.network || hasCrds) };
  });
  // A Set's iterator also visits what is added on the way.
  const running = new Set(units.filter(({ kept }) => kept));
  const needed = new Set<ProtectedEntry>();
  const named = byReference(units);
  const keep = (unit: ProtectedUnit): void => {
    unit.kept = unit.traits.info.keep ?? true;
    if (unit.kept) running.add(unit);
  };
  const markNeeds = ({ object }: ProtectedEntry, staysToo: ProtectedUnit | undefined): void => {
    for (const { entry, unit } of referencesOf(object).flatMap((name) => named.get(name) ?? [])) {
      const { namespace = object.metadata.namespace } = entry.object.metadata;
      const isNear = namespace === (object.metadata.namespace ?? namespace);
      if (unit === staysToo || !isNear || needed.has(entry) || choiceFor(entry.object) === false) continue;
      needed.add(entry);
      for (const operator of units) if (serves(operator, entry)) keep(operator);
      markNeeds(entry, undefined);
    }
  };
  // A release can be left running without its unit, and then needs its source and its values.
  for (const entry of units.flatMap(({ entries }) => entries.filter(isProtectedRelease))) markNeeds(entry, undefined);
  for (const unit of running) {
    for (const other of units) if (isNeededBy(unit, other, dependencies.get(unit.traits.info.name))) keep(other);
    for (const entry of unit.entries) markNeeds(entry, unit);
  }
  for (const unit of units) {
    unit.entries = unit.entries.map((entry) =>
      needed.has(entry) ? { ...entry, object: marked(entry.object), isProtected: true } : entry,
    );
  }
  return units;
}

function isProtectedRelease({ object, isProtected }: ProtectedEntry): boolean {
  return isProtected && apiOf(object) === HELM_RELEASE;
}

/** What a unit was told to depend on, the provisioner of its volumes, and the operators of its data. */
function isNeededBy({ traits, entries }: ProtectedUnit, other: ProtectedUnit, asked?: UnitDependencies): boolean {
  return (
    [...(asked?.named ?? []), ...(asked?.implied ?? [])].includes(other.traits.info.name) ||
    (other.traits.providesStorage && (traits.claimsStorage || traits.hasUnknownChart)) ||
    entries.some((entry) => entry.holds !== undefined && serves(other, entry))
  );
}

function serves({ traits: { provides, defines } }: ProtectedUnit, { object }: ProtectedEntry): boolean {
  return provides.has(apiOf(object)) || provides.has(groupOf(object)) || defines.has(apiOf(object));
}

function byReference(units: readonly ProtectedUnit[]): Map<string, { entry: ProtectedEntry; unit: ProtectedUnit }[]> {
  const named = new Map<string, { entry: ProtectedEntry; unit: ProtectedUnit }[]>();
  for (const unit of units) {
    for (const entry of unit.entries) {
      const name = nameForReferences(entry.object);
      named.set(name, [...(named.get(name) ?? []), { entry, unit }]);
    }
  }
  return named;
}
