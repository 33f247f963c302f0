import type { Construct } from 'constructs';
import { ChartState, type Step } from './chart-state';

/** A list, one per cluster, that any construct can add to while it is built, and that finalizers read. */
export interface Registry<T> {
  readonly name: string;
  add(scope: Construct, item: T): void;
}

/** A cluster in which every construct has been built. Finalizers, transforms and checks get it. */
export interface BuiltCluster {
  /** The cluster's chart. */
  readonly chart: Construct;
  /** A registry's items. Their order does not depend on the order in which add-ons were added to the chart. */
  all<T>(registry: Registry<T>): T[];
}

/** Registries of the same name are the same list, so start the name with a domain of your own: `example.com/tenants`. */
export function defineRegistry<T>(name: string): Registry<T> {
  return { name, add: (scope, item) => ChartState.of(scope).register(name, item) };
}

/** The cluster as built so far. Later constructs may add to its registries, so most code reads them in a finalizer. */
export function clusterSoFar(scope: Construct): BuiltCluster {
  return builtInStep(scope, undefined);
}

/** The part of the cluster that one step built. */
export function builtInStep(scope: Construct, step: Step | undefined): BuiltCluster {
  const state = ChartState.of(scope);
  return { chart: state.chart, all: <T>({ name }: Registry<T>) => state.items(name, step) as T[] };
}
