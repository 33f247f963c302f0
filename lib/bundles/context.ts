import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { clusterSoFar, definedOf, defineRegistry, environmentOf } from '../addon';
import { RANCHER_CLUSTER } from '../rancher/records';
import type { BundleCluster, BundleContext } from './props';

/** What a cluster's props tell its bundles. */
export const BUNDLE_CONTEXT = defineRegistry<BundleContext>('flotilla/bundle-context');

/** The cluster that a bundle is resolved for. */
export function clusterOf(scope: Construct, given: Partial<BundleCluster> | undefined): BundleCluster {
  const { cluster = Chart.of(scope).node.id, labels = {} } = environmentOf(scope);
  const [context] = clusterSoFar(scope).all(BUNDLE_CONTEXT);
  const { namespace, paused } = clusterSoFar(scope).all(RANCHER_CLUSTER)[0] ?? {};
  return { name: cluster, labels, namespace, paused, ...definedOf(context), ...definedOf(given) };
}
