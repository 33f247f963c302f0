import type { Construct } from 'constructs';
import type { HelmReleaseSpecChartSpec } from '../../../imports/helm.toolkit.fluxcd.io';
import { GitRepository, HelmRepository } from '../../../imports/source.toolkit.fluxcd.io';
import { unpack } from '../../base/archive';
import { isDnsSubdomain } from '../../base/schema/formats';
import { oncePerApp } from '../app-cache';
import { ChartState } from '../chart-state';
import { environmentOf } from '../environment';
import { FLUX_NAMESPACE, type KubernetesObject, objectOf, type StringMap } from '../kubernetes';
import { checkLocalChartVersion } from '../kubernetes-version';
import type { FileSet } from '../model';
import { LOCAL_CHARTS } from '../records';
import { clusterSoFar } from '../registry';
import { pathInSource } from '../tree-app';
import type { ChartSource, LocalChart } from './chart-facts';
import { isArchiveUrl } from './names';

const SOURCE_INTERVAL = '1h';

/** How a HelmRelease names its chart, and the source object that goes beside it. */
export function fluxSourceOf(
  scope: Construct,
  chart: ChartSource,
  metadata: { readonly name: string; readonly namespace: string; readonly annotations?: StringMap },
): { spec: HelmReleaseSpecChartSpec; source?: KubernetesObject } {
  if ('files' in chart) return { spec: localChart(scope, chart) };
  const secretRef = chart.secretName === undefined ? undefined : { name: chart.secretName };
  if ('gitUrl' in chart) {
    return {
      spec: {
        chart: chart.path,
        reconcileStrategy: 'Revision',
        sourceRef: { kind: 'GitRepository', name: metadata.name },
      },
      source: objectOf(GitRepository, {
        metadata,
        spec: { url: chart.gitUrl, ref: chart.ref, secretRef, interval: SOURCE_INTERVAL },
      }),
    };
  }
  const mirror = isArchiveUrl(chart.name) ? undefined : environmentOf(scope).common.chartRepository;
  const url = mirror ?? chart.repository;
  const certSecretRef = mirror || !chart.caSecretName ? undefined : { name: chart.caSecretName };
  const type = url.startsWith('oci://') ? 'oci' : undefined;
  return {
    spec: { chart: chart.name, version: chart.version, sourceRef: { kind: 'HelmRepository', name: metadata.name } },
    // The credentials are for the chart's own repository, and must not be sent to the mirror.
    source: objectOf(HelmRepository, {
      metadata,
      spec: { url, type, secretRef: mirror ? undefined : secretRef, certSecretRef, interval: SOURCE_INTERVAL },
    }),
  };
}

/** A chart's files as the tree holds them: unpacked, and without the files that would have git or an engine leave some out. */
function storedFiles(scope: Construct, { files, archive }: LocalChart): FileSet {
  const known = oncePerApp(scope, ['flotilla/stored-charts'], () => new Map<FileSet, FileSet>());
  if (!known.has(files)) {
    const all = archive ? unpack(Buffer.from(files.get(archive) ?? '')) : files;
    known.set(files, new Map([...all].filter(([path]) => !/(^|\/)\.(git|helm|source)ignore$/.test(path))));
  }
  return known.get(files) ?? files;
}

function localChart(scope: Construct, given: LocalChart): HelmReleaseSpecChartSpec {
  const { name } = given;
  const files = storedFiles(scope, given);
  const { treeApp, chart } = ChartState.of(scope);
  const namesake = clusterSoFar(scope)
    .all(LOCAL_CHARTS)
    .find((other) => other.name === name);
  const { report } = environmentOf(scope);
  const source = treeApp?.source ?? { kind: 'GitRepository', name: FLUX_NAMESPACE, path: '' };
  if (!treeApp) {
    report.error(`the local chart ${name} has to be copied into a tree`, 'use FleetApp, or publish the chart');
  } else if (source.kind !== 'GitRepository' && treeApp.engine.can.hasSourceObject) {
    report.error(
      `Flux cannot read the local chart ${name} out of an ${source.kind}`,
      'publish the chart, or deliver through git',
    );
  } else if (!isDnsSubdomain(name) || (namesake?.files ?? files) !== files) {
    report.error(`the folder name "${name}" of a local chart must be a DNS name that no other chart has`, 'rename it');
  }
  if (given.archive && !files.has('Chart.yaml'))
    report.error(`the archive of ${name} is no packed chart of at most 100 MiB`);
  LOCAL_CHARTS.add(scope, { name, files });
  checkLocalChartVersion(scope, { name, files });
  return {
    chart: pathInSource(source, chart.node.id, 'charts', name),
    sourceRef: { kind: source.kind, name: source.name, namespace: FLUX_NAMESPACE },
  };
}
