import type { Construct } from 'constructs';
import { ChartState } from '../core/chart-state';

/** The units of the chart's Helm and Kustomize plugins so far, in the order in which they were given. */
export function pluginUnits(scope: Construct): string[] {
  return ChartState.of(scope).slot(unitNames);
}

function unitNames(): string[] {
  return [];
}
