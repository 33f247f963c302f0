import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { ConfigError, type Diagnostic } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import { checkContainers } from './checks/containers';
import { checkMirror } from './checks/mirror';
import { checkNetwork } from './checks/network';
import { checkOrder } from './checks/order';
import { checkOwners } from './checks/owners';
import { checkReleases } from './checks/releases';
import { checkSecrets } from './checks/secrets';
import { checkServices } from './checks/services';
import { checkValueKeys } from './checks/value-keys';
import type { RenderedCluster } from './rendered-cluster';
import { Renderer, type RendererOptions } from './renderer';
import { type ClusterTree, clusterDirectories, readClusterTree } from './tree';

export interface VerifyOptions extends Partial<RendererOptions> {
  /** Only these clusters. */
  readonly clusters?: readonly string[];
}

export interface Verification {
  readonly clusters: number;
  readonly releases: number;
  /** Releases without a verdict: their chart could not be had, or needs values that only the cluster has. */
  readonly unchecked: number;
  readonly diagnostics: readonly Diagnostic[];
}

const CHECKS = [
  checkReleases,
  checkOrder,
  checkOwners,
  checkServices,
  checkSecrets,
  checkContainers,
  checkMirror,
  checkNetwork,
];

/** Renders every release of a tree with Helm and checks the whole. Throws a `ConfigError` when it cannot start. */
export async function verifyTree(root: string, options: VerifyOptions = {}): Promise<Verification> {
  const directories = selected(clusterDirectories(root), options.clusters);
  if (options.charts !== undefined && !statSync(options.charts, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ConfigError([{ severity: 'error', source: options.charts, message: 'is not a folder of charts' }]);
  }
  if (options.kubernetesVersion !== undefined && !/^v?\d+\.\d+/.test(options.kubernetesVersion)) {
    const message = `"${options.kubernetesVersion}" is not a Kubernetes version`;
    throw new ConfigError([{ severity: 'error', message, fix: 'write it as 1.34 or 1.34.3' }]);
  }
  const cache = options.cache ?? mkdtempSync(join(tmpdir(), 'flotilla-verify-'));
  const renderer = new Renderer({ ...options, cache });
  // A few clusters at a time keep the processors busy and the memory flat.
  const limit = pLimit(availableParallelism());
  const work = directories.map((directory) => limit(() => verifyDirectory(directory, renderer)));
  await Promise.allSettled(work);
  if (options.cache === undefined) rmSync(cache, { recursive: true, force: true });
  const results = await Promise.all(work);
  return {
    clusters: results.length,
    releases: results.reduce((sum, result) => sum + result.releases, 0),
    unchecked: results.reduce((sum, result) => sum + result.unchecked, 0),
    diagnostics: results.flatMap((result) => result.diagnostics),
  };
}

/** Everything that is wrong with one rendered cluster. */
export async function checkCluster(cluster: RenderedCluster, renderer: Renderer): Promise<Diagnostic[]> {
  const keys = await Promise.all(cluster.releases.map((release) => checkValueKeys(release, renderer)));
  return [...keys.flat(), ...CHECKS.flatMap((check) => check(cluster))].map((diagnostic) => ({
    ...diagnostic,
    cluster: cluster.tree.name,
  }));
}

async function verifyDirectory(directory: string, renderer: Renderer): Promise<Omit<Verification, 'clusters'>> {
  let tree: ClusterTree;
  try {
    tree = readClusterTree(directory);
  } catch (error) {
    if (error instanceof ConfigError) return { releases: 0, unchecked: 0, diagnostics: error.diagnostics };
    throw error;
  }
  const cluster = await renderer.render(tree);
  return {
    releases: cluster.releases.length,
    unchecked: cluster.releases.filter(({ outcome }) => outcome.type === 'unchecked').length,
    diagnostics: await checkCluster(cluster, renderer),
  };
}

function selected(directories: readonly string[], wanted: readonly string[] = []): readonly string[] {
  const names = directories.map((directory) => basename(directory));
  const unknown = wanted.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    throw new ConfigError(
      unknown.map((name) => ({
        severity: 'error',
        message: `the tree has no cluster "${name}"`,
        fix: didYouMean(name, names),
      })),
    );
  }
  return wanted.length === 0 ? directories : directories.filter((directory) => wanted.includes(basename(directory)));
}
