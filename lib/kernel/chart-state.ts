import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Diagnostic } from '../base/diagnostics';
import { compare } from '../base/sorting';
import { defineAttachment } from './attachment';
import { checkProtocol } from './protocol';
import { type TreeApp, treeAppOf } from './tree-app';

/** Sorts registry items, so that they come in the same order however the constructs were added. */
export interface Rank {
  readonly order: number;
  readonly key?: string;
  readonly sequence?: number;
}

/** Sort positions of everything but Flotilla's own add-ons, which all come earlier. */
export const ORDER = { addons: 1000, constructs: 2000, patches: 3000, finalizers: 4000 } as const;

/** One run of an add-on's build, or of the finalizers. All that it registers and reports can be undone. */
export interface Step {
  readonly rank: Rank;
  readonly parent?: Step;
  /** The services that it asked for, by name, each with the answer that it got. */
  readonly reads: Map<string, unknown>;
}

interface Registered {
  readonly item: unknown;
  readonly rank: Rank;
  readonly step?: Step;
}

const STATE = defineAttachment<ChartState>('state');

/** What the constructs of one chart have registered and reported. Only the kernel touches it: others use a `Registry`. */
export class ChartState {
  static of(scope: Construct): ChartState {
    checkProtocol(scope);
    for (let above: Construct | undefined = scope; above; above = above.node.scope) {
      const state = STATE.get(above);
      // A chart that is nested in a cluster is part of that cluster.
      if (state && (state.isCluster || above === Chart.of(scope))) return state;
    }
    const treeApp = treeAppOf(scope);
    const state = new ChartState((treeApp && scope.node.scopes.find(Chart.isChart)) || Chart.of(scope), treeApp);
    state.shareWith(state.chart);
    return state;
  }

  readonly diagnostics: Diagnostic[] = [];
  /** False for a stock chart in a stock app, whose objects cdk8s writes as they are. */
  isCluster: boolean;
  /** The step that is running. */
  step?: Step;
  /** Grows with each change to a registry. */
  revision = 0;
  private readonly registries = new Map<string, Registered[]>();
  private readonly reportedIn = new WeakMap<Diagnostic, Step>();

  private constructor(
    readonly chart: Chart,
    readonly treeApp: TreeApp | undefined,
  ) {
    this.isCluster = treeApp !== undefined;
  }

  /** Makes this the state of the constructs in a chart. */
  shareWith(chart: Chart): void {
    STATE.set(chart, this);
  }

  register(name: string, item: unknown): void {
    const rank = this.step?.rank ?? { order: ORDER.constructs };
    const items = this.registries.get(name) ?? [];
    this.registries.set(name, items);
    const before = items.findLastIndex((other) => compareRanks(other.rank, rank) <= 0);
    items.splice(before + 1, 0, { item, rank, step: this.step });
    this.revision++;
  }

  unregister(name: string, item: unknown): void {
    this.filter(name, (one) => one.item !== item);
  }

  /** A registry's items; with a step, only those that it or a step inside it registered. */
  items(name: string, step?: Step): unknown[] {
    const all = this.registries.get(name) ?? [];
    return (step ? all.filter((one) => isWithin(one.step, step)) : all).map(({ item }) => item);
  }

  report(diagnostic: Diagnostic): void {
    if (this.step) this.reportedIn.set(diagnostic, this.step);
    this.diagnostics.push(diagnostic);
  }

  /** Runs work as part of a step, or with `undefined` as part of none, so that no undo affects it. */
  within<T>(step: Step | undefined, work: () => T): T {
    const outer = this.step;
    this.step = step;
    try {
      return work();
    } finally {
      this.step = outer;
    }
  }

  /** Forgets what a step registered and reported. */
  undo(step: Step): void {
    for (const name of this.registries.keys()) this.filter(name, (one) => !isWithin(one.step, step));
    const kept = this.diagnostics.filter((one) => !isWithin(this.reportedIn.get(one), step));
    this.diagnostics.splice(0, this.diagnostics.length, ...kept);
  }

  private filter(name: string, keep: (one: Registered) => boolean): void {
    this.registries.set(name, this.registries.get(name)?.filter(keep) ?? []);
    this.revision++;
  }
}

function isWithin(step: Step | undefined, outer: Step): boolean {
  return step !== undefined && (step === outer || isWithin(step.parent, outer));
}

function compareRanks(a: Rank, b: Rank): number {
  return a.order - b.order || compare(a.key ?? '', b.key ?? '') || (a.sequence ?? 0) - (b.sequence ?? 0);
}
