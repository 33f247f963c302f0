import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { ConfigError, type Diagnostic, isError } from '../base/diagnostics';
import { ChartState } from '../kernel/chart-state';
import { environmentOf, pathOf } from '../kernel/environment';
import type { StringMap } from '../kernel/kubernetes';
import type { ClusterModel } from '../kernel/model';
import { resolveCluster } from '../kernel/resolve-cluster';
import { addSealedSecrets } from '../kernel/secrets/sealed';
import type { Explain } from '../kernel/tree-app';

/** A cluster that an app knows of, and may not have built yet. */
export interface PendingCluster {
  readonly name: string;
  /** Calls `use` with the construct that holds the cluster's chart, which need not outlive the call. */
  readonly within: <T>(use: (holder: Construct) => T) => T;
  readonly explain?: Explain;
  /** Absent if only its chart knows them. */
  readonly labels?: StringMap;
}

export interface BuiltCluster {
  /** Absent after an error. */
  readonly model?: ClusterModel;
  /** What the model's reporters say later is added here too. */
  readonly diagnostics: readonly Diagnostic[];
}

export function buildCluster({ name, within }: PendingCluster): BuiltCluster {
  try {
    return within((holder) => {
      const [chart, ...others] = topCharts(holder);
      if (chart?.node.id !== name || others.length > 0) {
        throw new ConfigError([
          { severity: 'error', message: `its build function must make one chart, with the id "${name}"` },
        ]);
      }
      const { diagnostics } = ChartState.of(chart);
      for (const construct of chart.node.findAll()) {
        for (const problem of construct.node.validate())
          environmentOf(chart).report.error(`${pathOf(construct)}: ${problem}`);
      }
      addSealedSecrets(chart);
      const model = diagnostics.some(isError) ? undefined : resolveCluster(chart);
      return { model: diagnostics.some(isError) ? undefined : model, diagnostics };
    });
  } catch (error) {
    if (error instanceof ConfigError)
      return { diagnostics: error.diagnostics.map((one) => ({ cluster: name, ...one })) };
    throw error;
  }
}

export function labelsOf({ labels, within }: PendingCluster): StringMap | undefined {
  return labels ?? within((holder) => topCharts(holder).map((chart) => environmentOf(chart).labels)[0]);
}

export function topCharts(scope: Construct): Chart[] {
  return Chart.isChart(scope) ? [scope] : scope.node.children.flatMap(topCharts);
}
