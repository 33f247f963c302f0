import { posix } from 'node:path';
import { mapAt, stringAt } from '../../base/json';
import { missingDependencies } from '../../kernel/helm/dependencies';
import { isArchiveUrl } from '../../kernel/helm/names';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterModel } from '../../kernel/model';
import type { Refuse } from './part';

/** A chart as kustomize's `helmCharts` names it. One with no `repo` lies in the cluster's charts/ folder. */
export type HelmChart = { readonly name: string; readonly repo?: string; readonly version?: string };

const COPY = 'copy the chart into your repository and name its folder, or publish it in a Helm repository';
const MIRROR = 'take it from a chartRepository that needs none, or copy it into your repository and name its folder';

/** The object of the cluster that a HelmRelease takes its chart from; none for a local chart. */
export function sourceOf(release: KubernetesObject, { units }: ClusterModel): KubernetesObject | undefined {
  const { sourceRef = mapAt(release, 'spec', 'chartRef') } = mapAt(release, 'spec', 'chart', 'spec');
  const { kind, name, namespace = release.metadata.namespace } = mapAt(sourceRef);
  return units
    .flatMap(({ entries }) => entries.map(({ object }) => object))
    .find((one) => one.kind === kind && one.metadata.name === name && one.metadata.namespace === namespace);
}

/** Follows a HelmRelease to its chart. */
export function helmChartOf(release: KubernetesObject, cluster: ClusterModel, refuse: Refuse): HelmChart {
  const template = mapAt(release, 'spec', 'chart', 'spec');
  const chart = stringAt(template, 'chart') ?? '';
  if (template.valuesFiles) refuse('has no equivalent of spec.chart.spec.valuesFiles', 'give the values themselves');
  const source = sourceOf(release, cluster);
  if (!source) return localChart(chart, cluster, refuse);
  const { url = '', secretRef, certSecretRef, insecure, provider = 'generic', verify, ref } = mapAt(source, 'spec');
  if (template.verify || verify) refuse("cannot check a chart's signature", 'remove verify');
  // kustomize pulls the chart, and gets none of Argo CD's repository settings.
  if (secretRef || certSecretRef || provider !== 'generic') {
    refuse('cannot patch a chart whose repository needs a login or an authority of its own', MIRROR);
  }
  if (insecure) refuse('cannot patch a chart from a registry without TLS', COPY);
  if (source.kind === 'OCIRepository') {
    if (stringAt(ref, 'digest')) refuse('cannot patch a chart that is pinned by digest', 'pin it by version');
    return chartAt(String(url), stringAt(ref, 'semver') ?? stringAt(ref, 'tag'));
  }
  if (source.kind !== 'HelmRepository' || isArchiveUrl(chart)) {
    refuse(`cannot patch a chart from ${isArchiveUrl(chart) ? 'the address of an archive' : `a ${source.kind}`}`, COPY);
  }
  const [repo, version] = [String(url).replace(/\/$/, ''), stringAt(template, 'version')];
  return repo.startsWith('oci://') ? chartAt(`${repo}/${chart}`, version) : { name: chart, repo, version };
}

function chartAt(address: string, version: string | undefined): HelmChart {
  return { name: posix.basename(address), repo: posix.dirname(address), version };
}

function localChart(path: string, { localCharts }: ClusterModel, refuse: Refuse): HelmChart {
  const [, name = ''] = /(?:^|\/)charts\/([^/]+)$/.exec(path) ?? [];
  const files = localCharts.get(name);
  if (!files) refuse('cannot find a chart whose source is not in the tree', 'add the source, or name a repository');
  for (const dependency of files ? missingDependencies(files) : []) {
    refuse(`does not fetch the dependency ${dependency.name} of its chart`, 'run helm dependency build in the chart');
  }
  return { name };
}
