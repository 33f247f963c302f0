import { mapAt, stringAt } from '../../base/json';
import { isArchiveUrl } from '../../kernel/helm/names';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterModel, FileSet } from '../../kernel/model';
import type { Refuse } from './deployment';

/** Fleet's fields for a chart, and the Flux objects that they stand for. */
export interface ChartOptions {
  readonly helm: { readonly repo?: string; readonly chart?: string; readonly version?: string };
  readonly files?: FileSet;
  readonly source?: KubernetesObject;
}

/** Follows a HelmRelease to its chart. */
export function chartOptionsOf(release: KubernetesObject, cluster: ClusterModel, refuse: Refuse): ChartOptions {
  const { chart = '', version, sourceRef, valuesFiles, verify } = mapAt(release, 'spec', 'chart', 'spec');
  const reference = sourceRef ?? mapAt(release, 'spec', 'chartRef');
  if (valuesFiles) refuse('spec.chart.spec.valuesFiles', 'give the values themselves');
  const source = cluster.units
    .flatMap(({ entries }) => entries)
    .find(
      ({ object: { kind, metadata } }) =>
        kind === stringAt(reference, 'kind') &&
        metadata.name === stringAt(reference, 'name') &&
        metadata.namespace === (stringAt(reference, 'namespace') ?? release.metadata.namespace),
    )?.object;
  if (!source) return localChart(String(chart), cluster, refuse);
  if (verify || mapAt(source, 'spec').verify) refuse("the check of its chart's signature");
  if (mapAt(source, 'spec').certSecretRef) {
    refuse("the certSecretRef of its chart's source", "put the authority into the login's Secret, as cacerts");
  }
  const url = (stringAt(source, 'spec', 'url') ?? '').replace(/\/$/, '');
  const ref = mapAt(source, 'spec', 'ref') as Readonly<Record<string, string | undefined>>;
  switch (source.kind) {
    case 'HelmRepository': {
      if (isArchiveUrl(String(chart))) return { source, helm: { chart: String(chart) } };
      // Every Fleet reads an OCI address in `chart`; only the newest read one in `repo`.
      const address = url.startsWith('oci://') ? { chart: `${url}/${chart}` } : { repo: url, chart: String(chart) };
      return { source, helm: { ...address, version: version as string | undefined } };
    }
    case 'OCIRepository':
      if (ref.digest) refuse('a chart that is pinned by digest', 'pin it by version');
      return { source, helm: { chart: url, version: ref.semver ?? ref.tag } };
    case 'GitRepository': {
      if (ref.semver) refuse('a git source with a range of tags', 'name one tag');
      const folder = String(chart).replace(/^\.?\/|^\.$/, '');
      const revision = ref.commit ?? ref.name?.replace(/^refs\/(heads|tags)\//, '') ?? ref.tag ?? ref.branch;
      const query = revision ? `?ref=${encodeURIComponent(revision)}` : '';
      return { source, helm: { chart: `git::${url}${folder && `//${folder}`}${query}` } };
    }
    default:
      refuse(`a chart from a ${source.kind}`);
      return { source, helm: {} };
  }
}

function localChart(path: string, { localCharts }: ClusterModel, refuse: Refuse): ChartOptions {
  const [, name = ''] = /(?:^|\/)charts\/([^/]+)$/.exec(path) ?? [];
  const all = localCharts.get(name);
  if (!all) refuse('a chart whose source is not in the tree', 'add the source, or name a repository');
  // A fleet.yaml would make the chart's folder a bundle of its own.
  const files = new Map([...(all ?? [])].filter(([file]) => !/(^|\/)fleet\.ya?ml$/.test(file)));
  return { helm: { chart: `charts/${name}` }, files };
}
