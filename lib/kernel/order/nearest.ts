import type { UnitRecord } from '../inventory';

/** Each unit's direct dependencies, without those that another one already implies. Units come in install order. */
export function nearestDependencies(
  units: readonly Pick<UnitRecord, 'name' | 'dependsOn'>[],
): Map<string, readonly string[]> {
  const earlier = new Map<string, ReadonlySet<string>>();
  const nearest = new Map<string, readonly string[]>();
  for (const { name, dependsOn } of units) {
    const implied = new Set(dependsOn.flatMap((other) => [...(earlier.get(other) ?? [])]));
    earlier.set(name, new Set([...implied, ...dependsOn]));
    nearest.set(
      name,
      dependsOn.filter((other) => !implied.has(other)),
    );
  }
  return nearest;
}
