import { isDeepStrictEqual } from 'node:util';
import type { Construct } from 'constructs';
import { defineAttachment } from './attachment';
import { ChartState, ORDER, type Rank, type Step } from './chart-state';
import { environmentOf } from './environment';
import { childrenAddedBy, undoFinalizers } from './phases';
import { type BuiltCluster, builtInStep, clusterSoFar, defineRegistry } from './registry';
import { keepEdits, noteAsBuilt } from './replaced-constructs';
import { offeredValue } from './services';

interface Build {
  readonly owner: Construct;
  readonly run: () => void;
  step: Step;
  children: readonly Construct[];
}

const BUILDS = defineRegistry<Build>('flotilla/builds');
const BUILD = defineAttachment<Build>('build');

/** Add-ons that are nested in others can change what is offered each time they are built. */
const MOST_ROUNDS = 20;

/**
 * Builds a construct's children now, so that escape hatches find them, and again whenever a service that the build
 * asked for changes. That makes the result independent of the order in which add-ons are added.
 */
export function buildWithServices(owner: Construct, run: () => void, rank?: Rank): void {
  const state = ChartState.of(owner);
  const parent = state.step;
  const step = { parent, rank: parent?.rank ?? rankIn(state, rank), reads: new Map() };
  const build: Build = { owner, run, step, children: [] };
  BUILDS.add(owner, build);
  BUILD.set(owner, build);
  runBuild(state, build);
  if (!parent) rebuildStale(state);
}

/** What a construct's latest build has registered. */
export function builtBy(owner: Construct): BuiltCluster | undefined {
  const build = BUILD.get(owner);
  // A build that reads what another has made depends on the same services.
  for (const [name, value] of build?.step.reads ?? []) ChartState.of(owner).step?.reads.set(name, value);
  return build && builtInStep(owner, build.step);
}

/** Whether a construct's build asked for a service that nothing offers yet, and so may run again. */
export function mayBeRebuilt(owner: Construct): boolean {
  return [...(BUILD.get(owner)?.step.reads.values() ?? [])].includes(undefined);
}

function rankIn(state: ChartState, rank: Rank | undefined): Rank {
  return rank ? { ...rank, sequence: state.revision } : { order: ORDER.constructs };
}

function runBuild(state: ChartState, build: Build): void {
  build.children = childrenAddedBy(build.owner, () => state.within(build.step, build.run));
  // The parent's build records its children, nested builds included, unless only the nested build runs again.
  if (build.step.reads.size > 0 || build.step.parent) noteAsBuilt(build.owner, build.children);
}

function rebuildStale(state: ChartState, round = 0): void {
  const builds = (): Build[] => clusterSoFar(state.chart).all(BUILDS);
  const stale = builds().filter(({ owner, step }) =>
    [...step.reads].some(([name, value]) => !isDeepStrictEqual(value, offeredValue(owner, name))),
  );
  if (stale[0] === undefined) return;
  if (round === MOST_ROUNDS) {
    environmentOf(stale[0].owner).report.error(
      'offers a service that depends on a service that it uses, so its build never settles',
      'make what it offers depend on its props alone',
    );
    return;
  }
  undoFinalizers(state.chart);
  // Building a parent again replaces the builds that are nested in it.
  for (const build of stale) if (builds().includes(build)) rebuild(state, build);
  rebuildStale(state, round + 1);
}

function rebuild(state: ChartState, build: Build): void {
  state.undo(build.step);
  for (const child of build.children) build.owner.node.tryRemoveChild(child.node.id);
  keepEdits(build.owner, build.children);
  build.step = { ...build.step, reads: new Map() };
  runBuild(state, build);
}
