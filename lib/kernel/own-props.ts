import type { Construct } from 'constructs';
import { reporterFor } from './environment';
import { validateProps } from './validation';

/** Validates the props of a unit, release or endpoint, which no compiler has checked in a JavaScript program. */
export function checkOwnProps(construct: Construct, schemaName: string, props: unknown): boolean {
  return validateProps(schemaName, props, reporterFor(construct));
}
