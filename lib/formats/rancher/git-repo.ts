import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Reporter } from '../../base/diagnostics';
import { definedOf } from '../../base/json';
import { displayPath } from '../../base/user-files';
import { afterFleet } from '../../bundles/advice';
import { FLEET_FILES, realPath } from '../../bundles/folder';
import type { BundleConfig, TargetCustomization } from '../../bundles/props';
import { RANCHER_FLEET_LABELS } from '../../rancher/names';
import { type BundlePlace, type FoundBundle, readBundle } from './bundle-files';
import type { Decoded } from './decode';
import { discover, expand, type Tree } from './discovery';
import type { RancherGitRepo } from './documents';

/** The bundles of a GitRepo, with its settings merged over theirs. */
export function bundlesOfRepo(repo: Decoded<RancherGitRepo>, trees: readonly Tree[], report: Reporter): FoundBundle[] {
  const { metadata, spec = {} } = repo.value;
  const at = repo.report.at('spec');
  if (spec.helmSecretNameForPaths) {
    at.at('helmSecretNameForPaths').warn(
      'has no effect',
      'set helmSecretName in the fleet.yaml of each bundle that needs a login',
    );
  }
  if (spec.helmSecretName && !spec.helmRepoURLRegex) {
    at.at('helmSecretName').warn(
      'has no effect: with no helmRepoURLRegex, the login is sent nowhere',
      afterFleet('set that too'),
    );
  }
  const places = placesOf(repo, trees);
  if (places.length === 0) {
    at.error(
      `has no bundle in ${trees.map(({ root }) => displayPath(root)).join(', ')}`,
      'name the top folder of its checkout',
    );
  }
  // A bundle's options file is not a manifest of the other bundles in its folder.
  for (const { tree, folder, file, driven } of places) {
    if (driven && file) tree.skipped.add(realPath(join(tree.root, folder, file)));
  }
  return places.flatMap((place) => {
    const bundle = readBundle(place, metadata.name, report);
    return bundle ? [underRepo(bundle, repo)] : [];
  });
}

function placesOf({ value: { spec = {} }, report }: Decoded<RancherGitRepo>, trees: readonly Tree[]): BundlePlace[] {
  const empty: [path: string, at: Reporter][] = [];
  const within = (path: string, at: Reporter, find: (tree: Tree, folder: string) => BundlePlace[]): BundlePlace[] => {
    const found = trees.flatMap((tree) => expand(tree, path, at).flatMap((folder) => find(tree, folder)));
    if (found.length === 0) empty.push([path, at]);
    return found;
  };
  const { bundles = [], paths = [] } = spec;
  const places =
    bundles.length > 0
      ? bundles.flatMap(({ base, options }, index) =>
          within(base, report.at('spec', 'bundles', index), (tree, folder) => {
            const file = options ?? FLEET_FILES.find((name) => existsSync(join(tree.root, folder, name)));
            return [{ tree, folder, file, driven: options !== undefined }];
          }),
        )
      : (paths.length > 0 ? paths : ['.']).flatMap((path, index) =>
          within(path, report.at('spec', 'paths', index), (tree, folder) => placesBelow(tree, folder)),
        );
  // With none at all, the caller has the one error for it.
  for (const [path, at] of places.length > 0 ? empty : []) at.warn(`${path} holds no bundle`);
  // Paths may overlap.
  return [...new Map(places.map((place) => [join(place.tree.root, place.folder, place.file ?? ''), place])).values()];
}

/** Every folder with a fleet.yaml, and the starting folder itself if YAML lies outside those. */
export function placesBelow(tree: Tree, start: string, { bundles, loose } = discover(tree, start)): BundlePlace[] {
  return [
    ...(loose.length > 0 ? [{ tree, folder: start }] : []),
    ...bundles.map((file) => ({ tree, folder: posix.dirname(file), file: posix.basename(file) })),
  ];
}

function underRepo({ name, config, locate }: FoundBundle, repo: Decoded<RancherGitRepo>): FoundBundle {
  const { metadata, spec = {} } = repo.value;
  const { targetNamespace: namespace, targets = [] } = spec;
  const forced = (list: readonly TargetCustomization[] | undefined): typeof list =>
    namespace ? list?.map((target) => ({ ...target, namespace })) : list;
  const settings: BundleConfig = definedOf({
    overrideTargets: config.overrideTargets ? undefined : targets.length > 0 ? targets : [{ clusterGroup: 'default' }],
    namespace,
    serviceAccount: spec.serviceAccount,
    paused: spec.paused || undefined,
    keepResources: spec.keepResources || undefined,
    deleteNamespace: spec.deleteNamespace || undefined,
    correctDrift: spec.correctDrift?.enabled ? spec.correctDrift : undefined,
    forceSyncGeneration: spec.forceSyncGeneration,
    helmSecretName: spec.helmRepoURLRegex && spec.helmSecretName,
    helmRepoURLRegex: spec.helmRepoURLRegex,
  });
  const inRepo: Readonly<Record<string, string>> = { overrideTargets: 'targets', namespace: 'targetNamespace' };
  return {
    name,
    namespace: metadata.namespace,
    helmSecretName: spec.helmSecretName,
    config: {
      ...config,
      ...settings,
      labels: { ...metadata.labels, [RANCHER_FLEET_LABELS.repoName]: metadata.name, ...config.labels },
      targets: forced(config.targets),
      targetCustomizations: forced(config.targetCustomizations),
    },
    locate(path) {
      const [field = '', ...rest] = path;
      return field in settings ? repo.locate(['spec', inRepo[field] ?? field, ...rest]) : locate(path);
    },
  };
}
