import { posix } from 'node:path';
import { stringAt } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { ClusterTree } from './cluster-tree';
import { parseAsHelm } from './parse-objects';

/** The name and version of a release's chart, as far as the tree shows them. The version may be a range. */
export function chartOf(release: KubernetesObject, tree: ClusterTree): { name?: string; version?: string } {
  const chart = stringAt(release, 'spec', 'chart', 'spec', 'chart');
  if (chart === undefined) return {};
  const folder = /(?:^|\/)(charts\/[^/]+)$/.exec(chart)?.[1];
  const local = folder && [...tree.otherFiles()].find(([path]) => `/${path}`.endsWith(`/${folder}/Chart.yaml`));
  if (!local) return { name: posix.basename(chart), version: stringAt(release, 'spec', 'chart', 'spec', 'version') };
  const [metadata] = parseAsHelm(local[1], local[0]);
  return { name: stringAt(metadata, 'name'), version: stringAt(metadata, 'version') };
}
