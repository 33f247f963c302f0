import { isDeepStrictEqual } from 'node:util';
import type { Construct } from 'constructs';
import { ConfigError, type Diagnostic, formatDiagnostics, isError } from '../base/diagnostics';
import { defineAttachment } from './attachment';
import { ChartState } from './chart-state';
import { collectEntries } from './entries';
import { apiOf, describeObject, groupOf } from './kubernetes';
import { EDITS } from './manifest';
import type { Entry } from './model';
import { checkOwners } from './ownership';
import { afterFinalizers, runChecks, runTransforms } from './phases';
import { forgetProtection, protectInStockChart } from './protection/stock-chart';
import { refuseConcealed } from './secrets/refuse-concealed';

/** The warnings that an app has printed. */
const PRINTED = defineAttachment<Set<string>>('printed');
const HAS_VALIDATION = defineAttachment<boolean>('has-validation');

/**
 * Outside `FleetApp` nobody collects diagnostics, so a constructor ends with this. It throws the errors so far, and
 * prints the warnings unless a later add-on may yet withdraw them.
 */
export function reportInStockApp(scope: Construct, holdWarnings = true): void {
  const state = ChartState.of(scope);
  if (state.treeApp) return;
  if (!state.isCluster) checkWhenWritten(state);
  if (state.step) return;
  if (!holdWarnings || state.diagnostics.some(isError)) flushDiagnostics(scope);
}

export function flushDiagnostics(scope: Construct): void {
  raise(scope, ChartState.of(scope).diagnostics.splice(0));
}

/** Prints the warnings, each once per app, and throws the errors. */
export function raise(scope: Construct, diagnostics: readonly Diagnostic[]): void {
  const printed = PRINTED.get(scope.node.root) ?? new Set<string>();
  PRINTED.set(scope.node.root, printed);
  for (const diagnostic of diagnostics.filter((one) => !isError(one))) {
    const text = formatDiagnostics([diagnostic]);
    if (!printed.has(text)) console.warn(text);
    printed.add(text);
  }
  if (diagnostics.some(isError)) throw new ConfigError(diagnostics.filter(isError));
}

/** Validation is the only hook that cdk8s calls before it writes a chart, so the finalizers and checks run there. */
function checkWhenWritten({ chart }: ChartState): void {
  if (HAS_VALIDATION.get(chart)) return;
  HAS_VALIDATION.set(chart, true);
  chart.node.addValidation({
    validate() {
      afterFinalizers(chart, (cluster) => {
        forgetProtection(cluster);
        const built = collectEntries(cluster);
        const entries = runTransforms(built, cluster);
        checkWritable(built, entries);
        checkOwners(entries);
        for (const { object, unit } of entries) refuseConcealed(object, describeObject(object), unit.report);
        runChecks(entries, cluster);
        checkCrdsApart(entries);
        protectInStockChart(cluster, entries);
      });
      flushDiagnostics(chart);
      return [];
    },
  });
}

/** In a stock chart cdk8s asks each construct for its own JSON, so a transform can only change our Manifests. */
function checkWritable(built: readonly Entry[], transformed: readonly Entry[]): void {
  const [before, after] = [built, transformed].map((all) => new Map(all.map((entry) => [entry.construct, entry])));
  for (const { construct, object, unit } of [...transformed, ...built.filter((one) => !after?.has(one.construct))]) {
    const isWritten = construct && (EDITS.get(construct) || isDeepStrictEqual(object, before?.get(construct)?.object));
    if (isWritten && after?.has(construct)) continue;
    unit.report.error(`${describeObject(object)} cannot be changed in a stock Chart`, 'use a ClusterChart');
  }
}

function checkCrdsApart(entries: readonly Entry[]): void {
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
}
