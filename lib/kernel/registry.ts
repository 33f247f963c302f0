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

/** The cluster as built so far or, with a step, the part of it that the step built. */
export function clusterSoFar(scope: Construct, step?: Step): BuiltCluster {
  const state = ChartState.of(scope);
  return { chart: state.chart, all: <T>({ name }: Registry<T>) => state.items(name, step) as T[] };
}
