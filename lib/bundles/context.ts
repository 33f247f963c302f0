import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { ChartState, definedOf, environmentOf } from '../addon';
import type { BundleCluster, BundleContext } from './props';

export function setBundleContext(chart: Construct, context: BundleContext | undefined): void {
  ChartState.of(chart).slot(contextSlot).context = context;
}

/** The cluster that a bundle is resolved for. */
export function clusterOf(scope: Construct, given: Partial<BundleCluster> | undefined): BundleCluster {
  const { cluster = Chart.of(scope).node.id, labels = {}, rancher = {} } = environmentOf(scope);
  const { context } = ChartState.of(scope).slot(contextSlot);
  const { namespace, paused } = rancher;
  return { name: cluster, labels, namespace, paused, ...definedOf(context), ...definedOf(given) };
}

function contextSlot(): { context?: BundleContext } {
  return {};
}
