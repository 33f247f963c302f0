import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { defineAttachment } from './attachment';
import { ChartState } from './chart-state';
import { DETACHED } from './dependencies';
import { environmentOf } from './environment';
import { EDITS } from './manifest';
import { addFinalizer } from './phases';

/** How a construct was when its add-on's build ended, to tell later whether the user has changed it. */
const AS_BUILT = defineAttachment<string>('as-built');

export function noteAsBuilt(owner: Construct, children: readonly Construct[]): void {
  for (const construct of [owner, ...children.flatMap(({ node }) => node.findAll())]) {
    AS_BUILT.set(construct, fingerprintOf(construct));
  }
}

/**
 * The user may hold constructs that a second build has replaced. Their patches, metadata and dependencies carry over to
 * the construct that now has the same path. Any other change to them is an error, so that it is never lost silently.
 */
export function keepEdits(owner: Construct, replaced: readonly Construct[]): void {
  ChartState.of(owner).within(undefined, () => {
    for (const root of replaced) DETACHED.add(owner, root);
    addFinalizer(owner, ({ chart }) => {
      const current = new Map(chart.node.findAll().map((construct) => [construct.node.path, construct]));
      for (const old of replaced.flatMap(({ node }) => node.findAll())) {
        const successor = current.get(old.node.path);
        const [edits, inherited] = [EDITS.get(old), successor && EDITS.get(successor)];
        if (edits) inherited?.predecessors.add(edits);
        const asBuilt = AS_BUILT.get(old);
        const changed = asBuilt !== undefined && asBuilt !== fingerprintOf(old);
        if (changed || (edits?.patches.some(({ byOwner }) => !byOwner) && !inherited)) {
          environmentOf(owner).report.error(
            `your change to ${old.node.id} would be lost: it was built again for a service of an add-on that was added later`,
            'add every add-on before you change what they have built',
          );
        }
      }
    });
  });
}

function fingerprintOf(construct: Construct): string {
  const isStockObject = ApiObject.isApiObject(construct) && !EDITS.get(construct);
  return `${construct.node.children.length} ${isStockObject ? JSON.stringify(construct.toJson()) : ''}`;
}
