import type { Construct } from 'constructs';
import type { HelmReleaseSpecChartSpec } from '../../../imports/helm.toolkit.fluxcd.io';
import { GitRepository, HelmRepository } from '../../../imports/source.toolkit.fluxcd.io';
import { isDnsSubdomain } from '../../base/schema/formats';
import { ChartState } from '../chart-state';
import { environmentOf } from '../environment';
import { FLUX_NAMESPACE, type KubernetesObject, objectOf, type StringMap } from '../kubernetes';
import { checkLocalChartVersion } from '../kubernetes-version';
import { LOCAL_CHARTS } from '../records';
import { clusterSoFar } from '../registry';
import { pathInSource } from '../tree-app';
import type { ChartSource, LocalChart } from './chart-facts';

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
  const mirror = environmentOf(scope).common.chartRepository;
  const url = mirror ?? chart.repository;
  const type = url.startsWith('oci://') ? 'oci' : undefined;
  return {
    spec: { chart: chart.name, version: chart.version, sourceRef: { kind: 'HelmRepository', name: metadata.name } },
    // The credentials are for the chart's own repository, and must not be sent to the mirror.
    source: objectOf(HelmRepository, {
      metadata,
      spec: { url, type, secretRef: mirror ? undefined : secretRef, interval: SOURCE_INTERVAL },
    }),
  };
}

function localChart(scope: Construct, { name, files, archive = '' }: LocalChart): HelmReleaseSpecChartSpec {
  const { treeApp, chart } = ChartState.of(scope);
  const namesake = clusterSoFar(scope)
    .all(LOCAL_CHARTS)
    .find((other) => other.name === name);
  const { report } = environmentOf(scope);
  const source = treeApp?.source ?? { kind: 'GitRepository', name: FLUX_NAMESPACE, path: '' };
  if (!treeApp) {
    report.error(`the local chart ${name} has to be copied into a tree`, 'use FleetApp, or publish the chart');
  } else if (source.kind !== 'GitRepository') {
    report.error(
      `Flux cannot read the local chart ${name} out of an ${source.kind}`,
      'publish the chart, or deliver through git',
    );
  } else if (!isDnsSubdomain(name) || (namesake?.files ?? files) !== files) {
    report.error(`the folder name "${name}" of a local chart must be a DNS name that no other chart has`, 'rename it');
  }
  LOCAL_CHARTS.add(scope, { name, files });
  checkLocalChartVersion(scope, { name, files });
  return {
    chart: pathInSource(source, chart.node.id, 'charts', name, archive),
    // By default Flux would miss an edit that leaves the chart's version as it was.
    reconcileStrategy: 'Revision',
    sourceRef: { kind: source.kind, name: source.name, namespace: FLUX_NAMESPACE },
  };
}
