import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ConfigError } from '../base/diagnostics';
import { ObjectSet } from './object-set';
import type { SynthesizedCluster } from './synthesized-cluster';

/** Where charts come from. The fields are the flags of `flotilla render`. */
export interface RenderOptions {
  /**
   * A folder that is looked in first. It holds `<name>-<version>/` or `<name>-<version>.tgz`.
   * @default - every chart is pulled
   */
  readonly charts?: string;
  /**
   * Pull no chart.
   * @default false
   */
  readonly offline?: boolean;
  /**
   * A folder that keeps pulled charts and renders for the next run.
   * @default - nothing is kept
   */
  readonly cache?: string;
  /** @default - the cluster's own */
  readonly kubernetesVersion?: string;
}

/**
 * A cluster's final objects, as `flotilla render` prints them: charts rendered by `helm`, and Secrets masked. It throws a
 * `ConfigError` if a release does not render.
 */
export async function renderCluster(cluster: SynthesizedCluster, options: RenderOptions = {}): Promise<ObjectSet> {
  const { eachCluster } = require('../review/each-cluster') as typeof import('../review/each-cluster');
  const { finalObjects, unrendered } = require('../review/final-objects') as typeof import('../review/final-objects');
  const root = mkdtempSync(join(tmpdir(), 'flotilla-tree-'));
  try {
    for (const [path, content] of cluster.files) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    const chosen = { ...options, clusters: [cluster.name], forDisplay: true };
    const { results, broken } = await eachCluster(root, chosen, (rendered) => rendered);
    const problems = [...broken, ...results.flatMap(unrendered)];
    if (problems.length > 0) throw new ConfigError(problems);
    return new ObjectSet(
      cluster.name,
      results.flatMap(finalObjects).map(({ object }) => object),
    );
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
