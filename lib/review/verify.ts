import type { Diagnostic } from '../base/diagnostics';
import { checkApiServer } from './checks/api-server';
import { checkContainers } from './checks/containers';
import { checkMirror } from './checks/mirror';
import { checkNetwork } from './checks/network';
import { checkOrder } from './checks/order';
import { checkOwners } from './checks/owners';
import { checkPriorityClasses } from './checks/priority-classes';
import { checkReleases } from './checks/releases';
import { checkRenderedCharts } from './checks/rendered-charts';
import { checkRoutes } from './checks/routes';
import { checkSecrets } from './checks/secrets';
import { checkServices } from './checks/services';
import { checkUsers } from './checks/users';
import { checkValueKeys } from './checks/value-keys';
import { eachCluster, type ReviewOptions } from './each-cluster';
import type { RenderedCluster } from './rendered-cluster';
import type { Renderer } from './renderer';

export interface Verification {
  readonly clusters: number;
  readonly releases: number;
  /** Releases without a verdict: their chart could not be had, or needs values that only the cluster has. */
  readonly unchecked: number;
  readonly diagnostics: readonly Diagnostic[];
}

const CHECKS = [
  checkReleases,
  checkApiServer,
  checkOrder,
  checkOwners,
  checkServices,
  checkRoutes,
  checkSecrets,
  checkPriorityClasses,
  checkUsers,
  checkContainers,
  checkMirror,
  checkNetwork,
];

/** Renders every release of a tree with Helm and checks the whole. Throws a `ConfigError` when it cannot start. */
export async function verifyTree(root: string, options: ReviewOptions = {}): Promise<Verification> {
  const { results, broken } = await eachCluster(root, options, async (cluster, renderer) => ({
    releases: cluster.releases.length,
    unchecked: cluster.releases.filter(({ outcome }) => outcome.type === 'unchecked').length,
    diagnostics: await checkCluster(cluster, renderer),
  }));
  return {
    clusters: results.length,
    releases: results.reduce((sum, result) => sum + result.releases, 0),
    unchecked: results.reduce((sum, result) => sum + result.unchecked, 0),
    diagnostics: [...broken, ...results.flatMap((result) => result.diagnostics)],
  };
}

/** Everything that is wrong with one rendered cluster. */
export async function checkCluster(cluster: RenderedCluster, renderer: Renderer): Promise<Diagnostic[]> {
  const keys = await Promise.all(cluster.releases.map((release) => checkValueKeys(release, renderer)));
  const applied = await checkRenderedCharts(cluster, renderer);
  return [...keys.flat(), ...applied, ...CHECKS.flatMap((check) => check(cluster))].map((diagnostic) => ({
    ...diagnostic,
    cluster: cluster.tree.name,
  }));
}
