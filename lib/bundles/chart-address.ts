import type { download, GitChart, Reporter, RepositoryChart } from '../addon';
import { isArchiveUrl } from '../addon';
import { afterFleet } from './advice';
import type { ResolvedOptions } from './merge-options';

const OCI = /^(oci:\/\/[^@]+)\/([^/:@]+)(?::([^/@]+))?\/?$/;
const DIGEST = /^(oci:\/\/[^@]+)\/([^/@]+@sha256:[\da-f]{64})$/;
const GIT = /^((git|ssh)(::|:\/\/)|git@|(github\.com|gitlab\.com|bitbucket\.org)\/)|\.git(\/\/|\?|$)/;
/** The rules of `git check-ref-format`. */
const NO_REF = /[\s~^:?*[\\]|\.\.|@\{|^[-/]|(^|\/)\.|[/.]$|\.lock(\/|$)|^@$/;

/** Whether a chart is named by an address, as against a path on disk. */
export function isRemote({ options: { helm = {} } }: ResolvedOptions): boolean {
  return Boolean(helm.repo) || GIT.test(helm.chart ?? '') || /:\/\/|::/.test(helm.chart ?? '');
}

/** A chart that the engine cannot fetch, and that `flotilla lock` downloads. */
export type ChartDownload = Parameters<typeof download>[1];

/** Where the engine finds a published chart, or `undefined` after reporting why it cannot. */
export function remoteChart(
  resolved: ResolvedOptions,
  byFleet: boolean,
): RepositoryChart | GitChart | ChartDownload | undefined {
  const { repo = '', chart = '', version } = resolved.options.helm ?? {};
  const field = repo.startsWith('oci://') || !chart ? 'repo' : 'chart';
  const address = field === 'repo' ? repo : chart;
  const report = resolved.at('helm', field);
  const [, registry, name = '', tag] = OCI.exec(address) ?? [];
  if (registry) {
    if (tag && version && tag !== version) report.error(`has the tag ${tag}, but version is ${version}`, 'keep one');
    if (field === 'repo' && chart && chart !== name) {
      const fix = `if the chart is ${repo.replace(/\/$/, '')}/${chart}, write that as repo`;
      resolved.at('helm', 'chart').warn('has no effect: an oci:// repo is the address of the chart itself', fix);
    }
    return { repository: registry, name, version: tag ?? (version || undefined) };
  }
  const [, repository, pinned = ''] = DIGEST.exec(address) ?? [];
  if (repository && byFleet) return { repository, name: pinned, version: version || undefined };
  if (address.startsWith('oci://')) {
    report.error('must be written as oci://<host>/<chart>', 'Flux takes a version there, and no digest');
  } else if (repo && !/^https?:\/\//.test(repo)) {
    resolved.at('helm', 'repo').error('must start with https://, http:// or oci://');
  } else if (repo && !chart) {
    resolved.at('helm', 'chart').error('is required with repo', "give the chart's name");
  } else if (repo && !chart.includes('://')) {
    return { repository: repo, name: chart, version: version || undefined };
  } else if (GIT.test(chart)) {
    if (version)
      resolved
        .at('helm', 'version')
        .warn('has no effect on a chart in git', afterFleet('choose the version with ?ref='));
    return gitChart(chart, byFleet, report);
  } else if (isArchiveUrl(chart)) {
    return byFleet ? { repository: chart, name: chart } : { kind: 'archive', url: chart };
  } else {
    report.error('must be the address of an archive over https, of a git repository, or of an oci:// chart');
  }
  return undefined;
}

function gitChart(address: string, byFleet: boolean, report: Reporter): GitChart | ChartDownload | undefined {
  const [, location = '', query] = /^(?:git::|ssh::)?([^?]*)(?:\?(.*))?$/s.exec(address) ?? [];
  const full = location
    .replace(/^([\w.-]+@[\w.-]+):/, 'ssh://$1/')
    .replace(/^([\w.-]+\/[^/]+\/[^/]+?)(?:\.git)?(\/|$)\/?/, (_, repository) => `https://${repository}.git//`);
  const [, gitUrl, path] = /^((?:https?|ssh|git):\/\/.+?)(?:\/\/(.*))?$/.exec(full) ?? [];
  const ref = new URLSearchParams(query).get('ref');
  if (!gitUrl || (gitUrl.startsWith('git:') && !byFleet)) {
    report.error('must be a git address over https or ssh');
  } else if (ref?.includes('//')) {
    const [name, folder] = ref.split('//');
    report.error(
      'has its //folder after ?ref=, where it counts as part of the ref',
      `write ${location}//${folder}?ref=${name}`,
    );
  } else if (ref && NO_REF.test(ref)) {
    report.error(`has the ref ${JSON.stringify(ref)}, which no branch, tag or commit can be`);
  } else if (byFleet) {
    return { gitUrl, path: path || '.', ref: ref ? { name: ref } : undefined };
  } else {
    // Flux cannot follow a repository's default branch.
    return ref
      ? { gitUrl, path: path || '.', ref: gitRef(ref, report) }
      : { kind: 'git', url: gitUrl, path: path || '.' };
  }
  return undefined;
}

/** git and Fleet find out for themselves whether a name is a tag or a branch. Flux has to be told. */
function gitRef(ref: string, report: Reporter): GitChart['ref'] {
  if (/^[\da-f]{40}$/.test(ref)) return { commit: ref };
  if (ref.startsWith('refs/')) return { name: ref };
  if (ref === 'main' || ref === 'master') return { branch: ref };
  const [kind, folder] = /\d+\.\d+|^v\d+$/.test(ref) ? ['tag', 'tags'] : ['branch', 'heads'];
  report.warn(
    `has the ref ${ref}, which is taken for a ${kind}`,
    afterFleet(`if it is one, write ref=refs/${folder}/${ref}`),
  );
  return { [kind]: ref };
}
