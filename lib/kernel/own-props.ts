import type { Construct } from 'constructs';
import { ChartState, ORDER } from './chart-state';
import { reporterFor } from './environment';
import { validateProps } from './validation';

/** Validates the props of a unit, release or endpoint, which no compiler has checked in a JavaScript program. */
export function checkOwnProps(construct: Construct, schemaName: string, props: unknown): boolean {
  // In Flotilla's own add-ons the compiler has checked them, and validating again costs a tenth of a synth.
  const isBuiltIn = (ChartState.of(construct).step?.rank.order ?? ORDER.addons) < ORDER.addons;
  return isBuiltIn || validateProps(schemaName, props, reporterFor(construct));
}
