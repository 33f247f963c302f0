import type { Construct } from 'constructs';
import { ConfigError, type Diagnostic, formatDiagnostics, isError } from '../base/diagnostics';
import { ChartState } from './chart-state';
import { collectEntries } from './entries';
import { apiOf, describeObject, groupOf } from './kubernetes';
import { checkOwners } from './ownership';

const printed = new Set<string>();

/** Outside `FleetApp` nobody collects diagnostics: warnings are printed, once each, and errors are thrown. */
export function flushDiagnostics(scope: Construct): void {
  raise(ChartState.of(scope).diagnostics.splice(0));
}

export function raise(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics.filter((one) => !isError(one))) {
    const text = formatDiagnostics([diagnostic]);
    if (!printed.has(text)) console.warn(text);
    printed.add(text);
  }
  if (diagnostics.some(isError)) throw new ConfigError(diagnostics.filter(isError));
}

/** Has a stock chart checked, when it is written, for what goes wrong with everything in one file. */
export function checkWhenWritten(scope: Construct): void {
  const state = ChartState.of(scope);
  const once = state.slot(checkedOnce);
  if (once.done) return;
  once.done = true;
  state.chart.node.addValidation({
    validate() {
      const entries = collectEntries(state.chart);
      checkOwners(entries);
      for (const check of state.checks) check(entries);
      const providers = new Map(entries.flatMap((entry) => (entry.release?.provides ?? []).map((api) => [api, entry])));
      for (const { object, unit } of entries) {
        const provider = providers.get(apiOf(object)) ?? providers.get(groupOf(object));
        if (!provider) continue;
        unit.report.warn(
          `${describeObject(object)} is in one file with the release that brings its CRD, and Flux applies no part of a file until all of it passes a dry run`,
          `use FleetApp, or emit the units ${provider.unit.name} and ${unit.name} in two charts with the prop "units"`,
        );
        break;
      }
      flushDiagnostics(state.chart);
      return [];
    },
  });
}

function checkedOnce(): { done: boolean } {
  return { done: false };
}
