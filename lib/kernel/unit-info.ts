import type { IConstruct } from 'constructs';
import { defineAttachment } from './attachment';
import type { UnitInfo } from './model';
import { defineRegistry } from './registry';

/** Holds the objects that users add to a chart outside any unit. */
export const CUSTOM_UNIT = 'custom';

/** Marks a construct as a unit. */
export const UNIT = defineAttachment<UnitInfo>('unit');

/** A cluster's units. */
export const UNITS = defineRegistry<UnitInfo>('flotilla/units');

/** The unit that a construct is, or is in. */
export function enclosingUnit(construct: IConstruct | undefined): UnitInfo | undefined {
  return construct && (UNIT.get(construct) ?? enclosingUnit(construct.node.scope));
}
