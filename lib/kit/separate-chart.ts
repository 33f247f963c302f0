import { App, Chart, type ChartProps } from 'cdk8s';
import type { Construct } from 'constructs';
import { ChartState } from '../kernel/chart-state';
import { dependenciesOf } from '../kernel/dependencies';
import { collectEntries } from '../kernel/entries';
import { environmentOf, pathOf } from '../kernel/environment';
import type { KubernetesObject } from '../kernel/kubernetes';
import { UNIT_LABEL } from '../kernel/manifest';
import type { Entry, UnitProps } from '../kernel/model';
import { NAMESPACES_UNIT } from '../kernel/namespaces';
import { afterFinalizers, runChecks, runTransforms } from '../kernel/phases';
import { flushDiagnostics } from '../kernel/stock-chart';
import { CUSTOM_UNIT, UNITS } from '../kernel/unit-info';

/** What some constructs made. */
export interface SeparateChart {
  /** The objects that are in no unit. */
  readonly objects: readonly KubernetesObject[];
  readonly units: readonly {
    readonly name: string;
    readonly props: UnitProps;
    readonly objects: readonly KubernetesObject[];
  }[];
}

/** Builds constructs in an app of their own, so that the names that cdk8s generates do not depend on the cluster. */
export function buildSeparately(
  scope: Construct,
  id: string,
  props: ChartProps,
  build: (chart: Chart) => void,
): SeparateChart {
  const chart = new Chart(new App(), id, props);
  // The cluster that takes the objects checks and protects them.
  ChartState.of(chart).isCluster = true;
  build(chart);
  const result = afterFinalizers(chart, (cluster) => {
    for (const construct of chart.node.findAll()) {
      for (const problem of construct.node.validate())
        environmentOf(scope).report.error(`${pathOf(construct)}: ${problem}`);
    }
    const entries = runTransforms(collectEntries(cluster), cluster);
    runChecks(entries, cluster);
    const isLoose = (name: string): boolean => name === CUSTOM_UNIT || name === NAMESPACES_UNIT;
    const dependencies = dependenciesOf(cluster);
    const units = cluster
      .all(UNITS)
      .filter(({ name }) => !isLoose(name))
      .map(({ name, report: _report, sopsFiles: _sopsFiles, ...own }) => {
        const members = entries.filter(({ unit }) => unit.name === name);
        const { named = [], implied = [], weak } = dependencies.get(name) ?? {};
        const dependsOn = [...named, ...implied].filter((other) => !isLoose(other));
        const unitProps = { ...own, ...factsOf(own, members), dependsOn, after: weak };
        return { name, props: unitProps, objects: members.map(withoutUnitLabel) };
      });
    return { objects: entries.filter(({ unit }) => isLoose(unit.name)).map(({ object }) => object), units };
  });
  flushDiagnostics(chart);
  return result;
}

/** What a unit's releases know of their charts, which their plain objects do not say. */
function factsOf({ provides = [], needs = [], keep }: UnitProps, entries: readonly Entry[]): UnitProps {
  const releases = entries.flatMap(({ release }) => release ?? []);
  return {
    provides: [...provides, ...releases.flatMap((release) => release.provides ?? [])],
    needs: [...needs, ...releases.flatMap((release) => release.needs ?? [])],
    keep: keep ?? (releases.some((release) => release.templatesCrds) || undefined),
  };
}

function withoutUnitLabel({ object }: Entry): KubernetesObject {
  const { [UNIT_LABEL]: _unit, ...labels } = object.metadata.labels ?? {};
  return { ...object, metadata: { ...object.metadata, labels: Object.keys(labels).length > 0 ? labels : undefined } };
}
