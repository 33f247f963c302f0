import { basename } from 'node:path';
import { type JsonObject, mapAt, stringAt } from '../base/json';
import type { ClusterTree } from '../engines/cluster-tree';
import { isArchiveUrl } from '../kernel/helm/names';
import type { KubernetesObject } from '../kernel/kubernetes';

/** Where a release's chart comes from. `name` and `version` are how a chart folder would hold it. */
export type ChartSource =
  | { readonly type: 'tree'; readonly name: string; readonly path: string }
  | ({ readonly type: 'repository' | 'archive'; readonly url: string } & Named)
  | ({ readonly type: 'oci'; readonly url: string; readonly plainHttp: boolean } & Named)
  | ({ readonly type: 'git'; readonly url: string; readonly path: string } & Named)
  | { readonly type: 'missing' | 'unsupported'; readonly name: string };

interface Named {
  readonly name: string;
  readonly version: string;
}

/** Follows a HelmRelease's `chart` or `chartRef` to the source object in the same tree. */
export function chartSourceOf(release: KubernetesObject, tree: ClusterTree): ChartSource {
  const chartRef = mapAt(release, 'spec', 'chartRef');
  if (chartRef.kind === undefined) return fromTemplate(mapAt(release, 'spec', 'chart', 'spec'), release, tree);
  const source = follow(chartRef, release, tree);
  if (!source) return { type: 'missing', name: `${chartRef.kind} ${chartRef.name}` };
  if (source.kind === 'HelmChart') return fromTemplate(mapAt(source, 'spec'), source, tree);
  if (source.kind !== 'OCIRepository') return { type: 'unsupported', name: source.kind };
  const url = stringAt(source, 'spec', 'url') ?? '';
  const { digest, semver, tag } = mapAt(source, 'spec', 'ref');
  return {
    type: 'oci',
    url: digest ? `${url}@${digest}` : url,
    name: basename(url),
    // A registry spells a version's `+` as `_`.
    version: String(semver ?? tag ?? digest ?? '*').replace('_', '+'),
    plainHttp: mapAt(source, 'spec').insecure === true,
  };
}

function fromTemplate(template: JsonObject, holder: KubernetesObject, tree: ClusterTree): ChartSource {
  const chart = stringAt(template, 'chart') ?? '';
  const reference = mapAt(template, 'sourceRef');
  const name = basename(chart);
  const path = tree.localChart(holder);
  if (path !== undefined) return { type: 'tree', name: basename(path.replace(/\/[^/]+\.tgz$/, '')), path };
  if (isTreeSource(reference, holder, tree)) return { type: 'unsupported', name: 'folder outside the tree' };
  const source = follow(reference, holder, tree);
  if (!source) return { type: 'missing', name: `${reference.kind} ${reference.name}` };
  const url = stringAt(source, 'spec', 'url') ?? '';
  if (source.kind === 'GitRepository') {
    const ref = mapAt(source, 'spec', 'ref');
    if (ref.semver && !ref.commit && !ref.name)
      return { type: 'unsupported', name: 'GitRepository with a semver range' };
    const version = String(ref.commit ?? ref.name ?? ref.tag ?? ref.branch ?? 'master');
    return { type: 'git', url, path: chart, name: name === '.' ? basename(url, '.git') : name, version };
  }
  if (isArchiveUrl(chart)) return archiveSource(chart);
  if (source.kind !== 'HelmRepository') return { type: 'unsupported', name: source.kind };
  return repositorySource(url, chart, stringAt(template, 'version') ?? '*', mapAt(source, 'spec').insecure === true);
}

/** A chart in a Helm repository or a registry. */
export function repositorySource(
  url: string,
  chart: string,
  version: string,
  plainHttp: boolean,
): Exclude<Extract<ChartSource, Named>, { type: 'git' }> {
  if (!url.startsWith('oci://')) return { type: 'repository', url, name: chart, version };
  return { type: 'oci', url: `${url.replace(/\/$/, '')}/${chart}`, name: basename(chart), version, plainHttp };
}

/** A packed chart at an address. Its file's name says how a chart folder would hold it. */
export function archiveSource(address: string): Extract<ChartSource, Named> {
  const url = address.replace(/^https?::/, '');
  const file = basename(url.replace(/[?#].*/, '')).replace(/\.(tgz|tar\.gz)$/, '');
  const [, name = file, version = '*'] = /^(.+?)-(v?\d+\.\d.*)$/.exec(file) ?? [];
  return { type: 'archive', url, name, version };
}

function isTreeSource(reference: JsonObject, holder: KubernetesObject, tree: ClusterTree): boolean {
  return tree.units.some(({ kustomization: { object } }) => {
    return addressOf(mapAt(object, 'spec', 'sourceRef'), object) === addressOf(reference, holder);
  });
}

function follow(reference: JsonObject, holder: KubernetesObject, tree: ClusterTree): KubernetesObject | undefined {
  const address = addressOf(reference, holder);
  return tree.units
    .flatMap((unit) => unit.objects)
    .find(({ object }) => `${object.kind}/${object.metadata.namespace}/${object.metadata.name}` === address)?.object;
}

function addressOf(reference: JsonObject, holder: KubernetesObject): string {
  return `${reference.kind}/${reference.namespace ?? holder.metadata.namespace}/${reference.name}`;
}
