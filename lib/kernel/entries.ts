import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { defineAttachment } from './attachment';
import { environmentOf } from './environment';
import type { KubernetesObject } from './kubernetes';
import { ENTRY_FIELDS } from './manifest';
import type { Entry, UnitInfo } from './model';
import type { BuiltCluster } from './registry';
import { CUSTOM_UNIT, UNIT, UNITS } from './unit-info';

/** Where a construct goes among its siblings, if that is not the order in which they were added. */
export const POSITION = defineAttachment<number>('position');

/** Every object of a cluster, with its unit. */
export function collectEntries(cluster: BuiltCluster): Entry[] {
  const { report } = environmentOf(cluster.chart);
  const custom = cluster.all(UNITS).find(({ name }) => name === CUSTOM_UNIT) ?? {
    name: CUSTOM_UNIT,
    foreign: true,
    report,
    sopsFiles: new Map(),
  };
  const entries: Entry[] = [];
  const visit = (construct: Construct, above: UnitInfo): void => {
    const unit = UNIT.get(construct) ?? above;
    if (ApiObject.isApiObject(construct)) {
      const object = construct.toJson() as KubernetesObject;
      entries.push({ object, unit, construct, ...ENTRY_FIELDS.get(construct) });
    }
    for (const child of construct.node.children.sort((a, b) => positionOf(a) - positionOf(b))) visit(child, unit);
  };
  visit(cluster.chart, custom);
  return entries;
}

function positionOf(construct: Construct): number {
  return POSITION.get(construct) ?? Number.MAX_SAFE_INTEGER;
}
