import type { Diagnostic } from '../base/diagnostics';
import type { Engine } from '../engines/engine';
import type { ClusterModel } from '../kernel/model';
import type { TreeSource } from '../kernel/tree-app';
import { type BuiltCluster, buildCluster, type PendingCluster } from './build-cluster';

/** What goes into one cluster's folder. */
export interface TreeContent {
  /** Absent after an error. */
  readonly cluster?: ClusterModel;
  /** The clusters that it drives, which have no folder of their own. */
  readonly members: readonly ClusterModel[];
  /** Read it after the delivery, which may add to it. */
  diagnostics(): Diagnostic[];
}

/**
 * Builds the wanted clusters one at a time. A hub's tree holds its driven members, so wanting one of them builds the hub
 * and all the others too.
 */
export function* treesOf(
  wanted: readonly string[],
  all: ReadonlyMap<string, PendingCluster>,
  { engine, source }: { readonly engine: Engine; readonly source: TreeSource },
): Generator<TreeContent> {
  const queue = new Set(wanted);
  const done = new Set<string>();
  const waiting = new Map<string, BuiltCluster>();
  const build = (name: string): BuiltCluster => {
    const pending = all.get(name);
    done.add(name);
    return pending
      ? buildCluster(pending)
      : { diagnostics: [{ severity: 'error', message: `there is no cluster "${name}"` }] };
  };
  for (const name of queue) {
    if (done.has(name)) continue;
    const built = build(name);
    const { model } = built;
    if (model?.drivenBy !== undefined) {
      waiting.set(name, built);
      queue.add(model.drivenBy);
    } else if (!model?.drives) {
      yield { cluster: model, members: [], diagnostics: () => [...built.diagnostics] };
    } else {
      const members = Object.entries(model.drives).map(([member, access]) => {
        const found = waiting.get(member) ?? build(member);
        waiting.delete(member);
        if (found.model && found.model.drivenBy !== name) {
          model.report.at('drives', member).error(`names a cluster whose drivenBy is not "${name}"`);
        }
        return { ...found, access };
      });
      const sound = members.flatMap(({ model: member, access }) =>
        member?.drivenBy === name ? [{ member, access }] : [],
      );
      if (!engine.drive) {
        const fix = 'remove driveFromHub, and have the engine deliver to every cluster itself';
        model.report.error(`${engine.title} cannot deliver the members that a hub drives`, fix);
      }
      const driven = sound.length === members.length ? engine.drive?.(model, sound, source) : undefined;
      yield {
        cluster: driven?.hub,
        members: driven?.members ?? [],
        diagnostics: () => [built, ...members].flatMap(({ diagnostics }) => diagnostics),
      };
    }
  }
  for (const { model, diagnostics } of waiting.values()) {
    model?.report
      .at('drivenBy')
      .error(`names "${model.drivenBy}", which has errors or does not list this cluster in drives`);
    yield { members: [], diagnostics: () => [...diagnostics] };
  }
}
