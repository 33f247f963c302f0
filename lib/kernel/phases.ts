import type { Construct } from 'constructs';
import { defineAttachment } from './attachment';
import { ChartState, ORDER, type Step } from './chart-state';
import type { Entry } from './model';
import { type BuiltCluster, clusterSoFar, defineRegistry } from './registry';

/** Adds to the cluster what depends on other constructs. It may run more than once, and is undone in between. */
export type Finalizer = (cluster: BuiltCluster) => void;

/** Gives a cluster's objects after a change, such as the user's patches. It must not alter those that it gets. */
export type Transform = (entries: readonly Entry[], cluster: BuiltCluster) => readonly Entry[];

/** Looks at a cluster's final objects, and reports what is wrong with them. */
export type Check = (entries: readonly Entry[], cluster: BuiltCluster) => void;

export interface HookOptions {
  /**
   * Of a cluster's hooks with this name, only the first runs. Use it for a hook that many constructs register.
   * @default - it always runs
   */
  readonly once?: string;
}

interface Hook<Run> extends HookOptions {
  readonly scope: Construct;
  readonly run: Run;
}

const FINALIZERS = defineRegistry<Hook<Finalizer>>('flotilla/finalizers');
const TRANSFORMS = defineRegistry<Hook<Transform>>('flotilla/transforms');
const CHECKS = defineRegistry<Hook<Check>>('flotilla/checks');

/** Runs a function once every construct is built. It may add constructs directly to `scope`, and items to registries. */
export function addFinalizer(scope: Construct, run: Finalizer, options: HookOptions = {}): void {
  FINALIZERS.add(scope, { scope, run, ...options });
}

/** Changes the cluster's objects after the finalizers and before the user's patches. In a stock chart it can only edit Manifests. */
export function addTransform(scope: Construct, run: Transform, options: HookOptions = {}): void {
  TRANSFORMS.add(scope, { scope, run, ...options });
}

/** Runs a function on the cluster's final objects, after every transform and patch. */
export function addCheck(scope: Construct, run: Check, options: HookOptions = {}): void {
  CHECKS.add(scope, { scope, run, ...options });
}

interface Finalization {
  readonly step: Step;
  readonly added: Construct[];
  /** The state's revision when the finalizers had run. */
  revision?: number;
}

const FINALIZATION = defineAttachment<Finalization | undefined>('finalization');

/** Runs the finalizers, unless they have run and nothing was added since, or the cluster is still being built. */
export function finalize(scope: Construct): void {
  const state = ChartState.of(scope);
  if (!state.step && FINALIZATION.get(state.chart)?.revision !== state.revision) afterFinalizers(scope, () => {});
}

/** Runs the finalizers afresh and then `work`, which is undone with them when they next run. */
export function afterFinalizers<T>(scope: Construct, work: (cluster: BuiltCluster) => T): T {
  const state = ChartState.of(scope);
  const cluster = clusterSoFar(scope);
  undoFinalizers(scope);
  const finalization: Finalization = { step: { rank: { order: ORDER.finalizers }, reads: new Map() }, added: [] };
  FINALIZATION.set(state.chart, finalization);
  const result = state.within(finalization.step, () => {
    runFinalizers(cluster, finalization.added);
    return work(cluster);
  });
  finalization.revision = state.revision;
  return result;
}

export function undoFinalizers(scope: Construct): void {
  const state = ChartState.of(scope);
  const last = FINALIZATION.get(state.chart);
  if (!last) return;
  state.undo(last.step);
  for (const { node } of last.added) node.scope?.node.tryRemoveChild(node.id);
  FINALIZATION.set(state.chart, undefined);
}

/** A construct that a finalizer adds may bring finalizers of its own. */
function runFinalizers(cluster: BuiltCluster, added: Construct[], done = new Set<Hook<Finalizer>>()): void {
  const waiting = distinct(cluster.all(FINALIZERS)).filter((hook) => !done.has(hook));
  for (const hook of waiting) {
    done.add(hook);
    added.push(...childrenAddedBy(hook.scope, () => hook.run(cluster)));
  }
  if (waiting.length > 0) runFinalizers(cluster, added, done);
}

export function runTransforms(entries: readonly Entry[], cluster: BuiltCluster): readonly Entry[] {
  return distinct(cluster.all(TRANSFORMS)).reduce((changed, { run }) => run(changed, cluster), entries);
}

export function runChecks(entries: readonly Entry[], cluster: BuiltCluster): void {
  for (const { run } of distinct(cluster.all(CHECKS))) run(entries, cluster);
}

export function childrenAddedBy(scope: Construct, work: () => void): Construct[] {
  const before = new Set(scope.node.children);
  work();
  return scope.node.children.filter((child) => !before.has(child));
}

function distinct<T extends HookOptions>(hooks: readonly T[]): T[] {
  const seen = new Set<string>();
  return hooks.filter(({ once }) => once === undefined || (!seen.has(once) && seen.add(once)));
}
