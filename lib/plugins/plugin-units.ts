import { createHash } from 'node:crypto';
import type { Construct } from 'constructs';
import { ChartState } from '../core/chart-state';

const LONGEST = 63;
const HASH_LENGTH = 8;

/** A DNS label made of names, the same for good. */
export function labelOf(...names: readonly string[]): string {
  const whole = names.join('-');
  const label = whole
    .toLowerCase()
    .replace(/[^a-z0-9-]+/g, '-')
    .replace(/^-+|-+$/g, '');
  if (label.length <= LONGEST) return label;
  const hash = createHash('sha256').update(whole).digest('hex').slice(0, HASH_LENGTH);
  return `${label.slice(0, LONGEST - HASH_LENGTH - 1)}-${hash}`;
}

/** The units of the chart's Helm and Kustomize plugins so far, in the order in which they were given. */
export function pluginUnits(scope: Construct): string[] {
  return ChartState.of(scope).slot(unitNames);
}

function unitNames(): string[] {
  return [];
}
