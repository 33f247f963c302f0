import type { UnitModel } from '../../kernel/model';
import type { Part } from './part';

/** A part's place in the root's sync. */
export interface Step {
  readonly unit: UnitModel;
  readonly part: Part;
  readonly wave: number;
  /** Whether another part waits for it. If none does, neither do the later waves. */
  readonly isAwaited: boolean;
}

/** Gives each part the first wave after all that it waits for. */
export function stepsOf(parts: ReadonlyMap<UnitModel, readonly Part[]>): Step[] {
  const placed = [...parts].flatMap(([unit, own]) => own.map((part) => ({ unit, part })));
  const earlier = new Map(
    placed.map(({ unit, part }) => [
      part,
      placed.filter(
        (other) =>
          unit.dependsOn.includes(other.unit.name) ||
          part.release?.dependsOn.includes(other.part.release?.address ?? ''),
      ),
    ]),
  );
  const waves = new Map<Part, number>();
  const waveOf = (part: Part): number => {
    if (!waves.has(part)) {
      // Ends a cycle among releases, which `verify` reports.
      waves.set(part, 0);
      waves.set(part, Math.max(0, ...(earlier.get(part) ?? []).map((other) => waveOf(other.part) + 1)));
    }
    return waves.get(part) ?? 0;
  };
  const awaited = new Set([...earlier.values()].flat());
  return placed.map((one) => ({ ...one, wave: waveOf(one.part), isAwaited: awaited.has(one) }));
}
