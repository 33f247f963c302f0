import { basename, dirname, join } from 'node:path';
import { passes, Reporter, SILENT } from '../../base/diagnostics';
import { stringAt } from '../../base/json';
import { displayPath } from '../../base/user-files';
import { readYamlFile, type YamlDocument } from '../../base/yaml/reader';
import { surveyBundle } from '../../bundles/across-clusters';
import { afterFleet } from '../../bundles/advice';
import { FLEET_FILES, isWithin, realPath } from '../../bundles/folder';
import { customizationsFor } from '../../bundles/targeting';
import { nameConfig } from '../../kernel/environment';
import type { ClusterInput, FormatSources, InputFormat, InputOptions } from '../input-format';
import { kindOf } from '../input-format';
import { authorityOf, withAuthorities } from './authorities';
import { type FoundBundle, readBundle } from './bundle-files';
import { checkoutsOf } from './checkouts';
import { clustersOf, type KnownCluster, LOCAL_CLUSTER, shareNamespace } from './clusters';
import { type Decoded, decode } from './decode';
import { discover, type Tree } from './discovery';
import type { RancherCluster, RancherClusterGroup, RancherGitRepo } from './documents';
import { bundlesOfRepo, placesBelow } from './git-repo';
import { itemsOf, KINDS } from './kinds';
import { looseObjects } from './loose-objects';
import { checkOutputPlace, topBundleName } from './output-place';

export const RANCHER_FORMAT: InputFormat = {
  kinds: KINDS,
  claims: (document) => itemsOf(document).length > 0 || Boolean(authorityOf(document)),

  folderOf(file) {
    if (!FLEET_FILES.includes(basename(file))) return undefined;
    // Kurator's users give their Fleet this name too.
    const isObject = readYamlFile(file, SILENT)?.some(({ value }) => stringAt(value, 'kind'));
    return isObject ? undefined : dirname(file);
  },

  read(sources, options, report) {
    const skipped = new Set([...sources.files, ...(options.ignoredPaths ?? [])].map(realPath));
    const trees = sources.folders.map((root): Tree => ({ root, skipped }));
    const searched = trees.filter((tree) => !isForOtherInputs(tree, sources));
    const named = sources.documents.flatMap(itemsOf);
    const documents = [...named, ...searched.flatMap((tree) => looseObjects(tree, named.map(kindOf), report))];
    const all = <T>(kind: string): Decoded<T>[] =>
      documents.filter((one) => kindOf(one) === kind).flatMap((one) => decode<T>(one, `Rancher${kind}`, report) ?? []);
    let found: FoundBundle[] = [];
    const isWhole = passes(report, (reading) => {
      found = documents.some((document) => kindOf(document) === 'GitRepo')
        ? bundlesOfRepos(documents, trees, options, reading)
        : searched.flatMap((tree) => bundlesWithoutRepo(tree, sources, options, reading));
    });
    // What waits for a bundle that was refused would only repeat that error.
    const bundles = found
      .map((bundle) => (isWhole ? bundle : { ...bundle, config: { ...bundle.config, dependsOn: undefined } }))
      .map((bundle) => withAuthorities(bundle, sources.documents));
    if (bundles.length === 0 && documents.length === 0) return [];
    const clusters = clustersOf(
      all<RancherCluster>('Cluster'),
      all<RancherClusterGroup>('ClusterGroup'),
      sources.clusterNames,
      options.engine?.can.runsBundles ?? false,
    );
    if (clusters.length === 0 && !documents.some((document) => kindOf(document) === 'Cluster')) {
      report.advise(
        'no input names a cluster, so there is one, named local',
        "name a file of Fleet's Cluster objects too",
      );
      clusters.push(LOCAL_CLUSTER);
    }
    for (const bundle of bundles) survey(bundle, clusters, options, report);
    return clusters.map((cluster) => inputOf(cluster, bundles, report));
  },
};

function holdsFuryctl({ root }: Tree, { files }: FormatSources): boolean {
  return files.some((file) => basename(file) === 'furyctl.yaml' && isWithin(root, file));
}

/** A folder of furyctl.yaml files holds their patches and values too, which are no bundle. */
function isForOtherInputs(tree: Tree, sources: FormatSources): boolean {
  return holdsFuryctl(tree, sources) && discover(tree, '.').bundles.length === 0;
}

function bundlesOfRepos(
  documents: readonly YamlDocument[],
  trees: readonly Tree[],
  { outdir }: InputOptions,
  report: Reporter,
): FoundBundle[] {
  const repos: Decoded<RancherGitRepo>[] = [];
  for (const document of documents.filter((one) => kindOf(one) === 'GitRepo')) {
    const repo = decode<RancherGitRepo>(document, 'RancherGitRepo', report);
    if (!repo) continue;
    const { name, namespace } = repo.value.metadata;
    const twin = repos.find(({ value: { metadata } }) => metadata.name === name && metadata.namespace === namespace);
    if (twin)
      repo.report
        .at('metadata', 'name')
        .error(`GitRepo ${name} is also in ${twin.locate([]).source}`, 'name only the file that is applied');
    else repos.push(repo);
  }
  return [...checkoutsOf(repos, trees)].flatMap(([repo, own]) => {
    for (const tree of own) if (outdir !== undefined) checkOutputPlace(outdir, tree, repo, report);
    return bundlesOfRepo(repo, own, report);
  });
}

function bundlesWithoutRepo(
  tree: Tree,
  sources: FormatSources,
  { outdir }: InputOptions,
  report: Reporter,
): FoundBundle[] {
  const { bundles, loose } = discover(tree, '.');
  if (bundles.length > 0 && loose[0] && !holdsFuryctl(tree, sources)) {
    const more = loose.length > 1 ? ` (and ${loose.length - 1} more)` : '';
    report.forward({
      severity: 'warning',
      source: displayPath(join(tree.root, loose[0])) + more,
      message: 'lies in no folder with a fleet.yaml, so it is left out',
      fix: `name the GitRepo, or ${afterFleet('add a fleet.yaml, which may be empty')}`,
    });
  }
  const places = placesBelow(tree, '.', { bundles, loose: bundles.length > 0 ? [] : loose });
  if (places.length > 0 && outdir !== undefined) checkOutputPlace(outdir, tree, undefined, report);
  return places.flatMap(
    (place) => readBundle(place, place.folder === '.' ? topBundleName(tree.root, outdir, report) : '', report) ?? [],
  );
}

function survey(bundle: FoundBundle, clusters: readonly KnownCluster[], options: InputOptions, parent: Reporter): void {
  const report = parent.locatedBy(bundle.locate);
  const candidates = clusters.filter(({ namespace }) => shareNamespace(namespace, bundle.namespace));
  const plan = surveyBundle(bundle.name, bundle.config, candidates, report);
  if (plan) options.onRollout?.(plan);
}

function inputOf(cluster: KnownCluster, bundles: readonly FoundBundle[], parent: Reporter): ClusterInput {
  const { id, name, labels, annotations, templateValues, groups, rancherCluster, locate } = cluster;
  const own = new Map<string, FoundBundle>();
  const reporterOf = (bundle: FoundBundle): Reporter =>
    new Reporter((diagnostic) => parent.forward({ ...diagnostic, cluster: id }), bundle.locate);
  for (const bundle of bundles) {
    if (!shareNamespace(cluster.namespace, bundle.namespace) || !customizationsFor(bundle.config, cluster)) continue;
    const rival = own.get(bundle.name);
    if (rival)
      reporterOf(bundle).error(
        `is named ${bundle.name}, and so is ${nameConfig(reporterOf(rival))}`,
        'give one a name',
      );
    else own.set(bundle.name, bundle);
  }
  return {
    name: id,
    props: {
      labels: Object.keys(labels).length > 0 ? labels : undefined,
      rancherCluster,
      bundleContext: { name, annotations, templateValues, groups },
      bundles: Object.fromEntries([...own].map(([name, { config }]) => [name, config])),
    },
    locate: ([field, bundle, ...rest]) =>
      (field === 'bundles' ? own.get(String(bundle))?.locate(rest) : locate?.(['metadata'])) ?? {},
  };
}
