import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { ChartState } from './chart-state';
import { environmentOf } from './environment';
import type { KubernetesObject } from './kubernetes';
import { Manifest } from './manifest';
import type { Entry, UnitInfo } from './model';
import { Unit } from './unit';

/** Holds the constructs that users add to a chart outside any unit. */
const CUSTOM_UNIT = 'custom';

/** Every object of a chart, with its unit. */
export function collectEntries(chart: Construct): Entry[] {
  const { report } = environmentOf(chart);
  const custom = ChartState.of(chart).units.get(CUSTOM_UNIT) ?? {
    name: CUSTOM_UNIT,
    foreign: true,
    report,
    sopsFiles: new Map(),
  };
  const entries: Entry[] = [];
  const visit = (construct: Construct, above: UnitInfo): void => {
    const unit = construct instanceof Unit ? construct.info : above;
    if (ApiObject.isApiObject(construct)) {
      entries.push({ object: construct.toJson() as KubernetesObject, unit, ...Manifest.optionsOf(construct) });
    }
    for (const child of construct.node.children) visit(child, unit);
  };
  visit(chart, custom);
  return entries;
}
