import { posix } from 'node:path';
import { mapAt, stringAt } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { ClusterTree } from './cluster-tree';

/** The name and version of a release's chart, as far as the tree shows them. The version may be a range. */
export function chartOf(release: KubernetesObject, tree: ClusterTree): { name?: string; version?: string } {
  const local = tree.localChart(release);
  if (local === undefined) {
    const [chart, version] = ['chart', 'version'].map((key) => stringAt(release, 'spec', 'chart', 'spec', key));
    return chart === undefined ? ociChartOf(release, tree) : { name: posix.basename(chart), version };
  }
  // `helm package` names an archive after its chart.
  if (local.endsWith('.tgz')) return { .../(?<name>[^/]+?)-(?<version>v?\d+\.\d+\.\d+.*)\.tgz$/.exec(local)?.groups };
  const metadata = tree.files.value(`${local}/Chart.yaml`);
  return { name: stringAt(metadata, 'name'), version: stringAt(metadata, 'version') };
}

function ociChartOf(release: KubernetesObject, { units }: ClusterTree): { name?: string; version?: string } {
  const { kind, name, namespace = release.metadata.namespace } = mapAt(release, 'spec', 'chartRef');
  const source = units
    .flatMap(({ objects }) => objects)
    .find(
      ({ object }) => object.kind === kind && object.metadata.name === name && object.metadata.namespace === namespace,
    );
  const { url, ref } = mapAt(source?.object, 'spec');
  if (typeof url !== 'string') return {};
  return { name: posix.basename(url), version: stringAt(ref, 'semver') ?? stringAt(ref, 'tag') };
}
