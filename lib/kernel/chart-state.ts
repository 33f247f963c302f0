import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Diagnostic } from '../base/diagnostics';
import { type ClusterHost, hostOf } from './host';
import type { EndpointRecord, GuardRecord, ImageRecord, RuntimeObject, SecretRecord } from './inventory';
import type { KubernetesObject } from './kubernetes';
import type { Entry, FileSet, Transform, UnitInfo } from './model';

const states = new WeakMap<Construct, ChartState>();

/** What the constructs of one chart declare beside their objects. They only add to it, so their order does not matter. */
export class ChartState {
  static of(scope: Construct): ChartState {
    for (let step: Construct | undefined = scope; step; step = step.node.scope) {
      const state = states.get(step);
      // A tree has one folder per cluster, so a chart nested in a cluster is part of it.
      if (state && (state.host || state.chart === Chart.of(scope))) return state;
    }
    const host = hostOf(scope);
    const state = new ChartState((host && scope.node.scopes.find(Chart.isChart)) || Chart.of(scope), host);
    states.set(state.chart, state);
    return state;
  }

  readonly diagnostics: Diagnostic[] = [];
  readonly units = new Map<string, UnitInfo>();
  /** The namespaces of what we install, as against those of users' own workloads. */
  readonly systemNamespaces = new Set<string>();
  /** By `namespace/name`, as are the literals. */
  readonly secrets = new Map<string, SecretRecord>();
  readonly literalSecrets = new Map<string, KubernetesObject>();
  readonly images = new Map<string, ImageRecord>();
  readonly endpoints: EndpointRecord[] = [];
  readonly guards: GuardRecord[] = [];
  readonly runtimeObjects: RuntimeObject[] = [];
  readonly localCharts = new Map<string, FileSet>();
  readonly transforms: Transform[] = [];
  /** What looks at the final objects, once every transform has run. */
  readonly checks: ((entries: readonly Entry[]) => void)[] = [];
  private readonly slots = new Map<() => unknown, unknown>();

  private constructor(
    readonly chart: Chart,
    readonly host: ClusterHost | undefined,
  ) {}

  /** The chart's one value from `make`, for a registry that only one file cares about. */
  slot<T>(make: () => T): T {
    if (!this.slots.has(make)) this.slots.set(make, make());
    return this.slots.get(make) as T;
  }
}
