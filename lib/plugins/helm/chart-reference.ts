import type { Construct } from 'constructs';
import { type ChartSource, didYouMean, type Reporter } from '../../addon';
import { readLocalChart } from './local-chart';
import type { HelmReleaseConfig, HelmRepositoryConfig } from './props';

/** Where a release's chart is, or `undefined` after reporting why that is not known. */
export function chartOf(
  scope: Construct,
  { chart, version }: HelmReleaseConfig,
  repositories: readonly HelmRepositoryConfig[],
  release: Reporter,
): ChartSource | undefined {
  const report = release.at('chart');
  if (/^\.{0,2}\//.test(chart)) {
    if (version) release.at('version').warn('has no effect on a local chart', 'remove it');
    return readLocalChart(scope, chart, report);
  }
  const [, registry, name = '', tag] = /^(oci:\/\/[^@]+)\/([^/:@]+)(?::([^/@]+))?$/.exec(chart) ?? [];
  if (registry) {
    if (tag && version && tag !== version) report.error(`has the tag ${tag}, but version is ${version}`, 'keep one');
    const secretName = repositories.find(({ url }) => `${registry}/`.startsWith(url.replace(/\/?$/, '/')))?.credentials
      ?.name;
    return { repository: registry, name, version: tag ?? (version || undefined), secretName };
  }
  if (chart.includes('://')) {
    report.error(
      'is an address that Flux cannot install from',
      'write <repository>/<chart> or oci://<host>/<chart>, or download the archive',
    );
    return undefined;
  }
  const [alias = '', ...path] = chart.split('/');
  const repository = repositories.find((one) => one.name === alias);
  if (repository && path.length > 0 && !path.includes('')) {
    const { url, credentials } = repository;
    return { repository: url, name: path.join('/'), version: version || undefined, secretName: credentials?.name };
  }
  const slip = repository
    ? undefined
    : didYouMean(
        alias,
        repositories.map((one) => one.name),
      );
  report.error(
    path.length > 0 && !repository
      ? `names the repository "${alias}", which repositories does not list`
      : 'must be written as <repository>/<chart>',
    slip ?? 'list its repository, or start a local path with "./"',
  );
  return undefined;
}
