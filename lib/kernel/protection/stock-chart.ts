import { ApiObject } from 'cdk8s';
import { compare } from '../../base/sorting';
import { dependenciesOf } from '../dependencies';
import { environmentOf } from '../environment';
import { EDITS } from '../manifest';
import type { Entry } from '../model';
import { traitsOf } from '../order/unit-traits';
import type { BuiltCluster } from '../registry';
import { enclosingUnit } from '../unit-info';
import { FLUX_PRUNE } from './marks';
import { protectUnits } from './units';

/**
 * Protects data in a stock chart, where cdk8s asks each object for its own JSON. Objects outside our units and
 * releases are not ours to change.
 */
export function protectInStockChart(cluster: BuiltCluster, entries: readonly Entry[]): void {
  const ours = entries.filter(({ construct }) => construct && (EDITS.get(construct) || enclosingUnit(construct)));
  const units = [...new Set(ours.map(({ unit }) => unit))].sort((a, b) => compare(a.name, b.name));
  const traits = units.map((info) => {
    const members = ours.filter(({ unit }) => unit === info);
    // With no ClusterChart, each add-on has a `common` of its own.
    const common = environmentOf(members[0]?.construct ?? cluster.chart).common.dataProtection;
    const dataProtection = {
      protect: [...(info.dataProtection?.protect ?? []), ...(common?.protect ?? [])],
      unprotect: [...(info.dataProtection?.unprotect ?? []), ...(common?.unprotect ?? [])],
    };
    return traitsOf({ ...info, dataProtection }, members);
  });
  for (const unit of protectUnits(traits, undefined, dependenciesOf(cluster))) {
    for (const { construct, object, isProtected } of unit.entries) {
      const edits = construct && EDITS.get(construct);
      if (edits) edits.written = object;
      else if (isProtected && ApiObject.isApiObject(construct))
        construct.metadata.addAnnotation(FLUX_PRUNE, 'disabled');
    }
  }
}

/** Makes every Manifest compute its object again. */
export function forgetProtection({ chart }: BuiltCluster): void {
  for (const construct of chart.node.findAll()) {
    const edits = EDITS.get(construct);
    if (edits) edits.written = undefined;
  }
}
