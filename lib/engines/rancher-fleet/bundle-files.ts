import { isDeepStrictEqual } from 'node:util';
import type { Reporter } from '../../base/diagnostics';
import { deepMerge, isJsonObject, type JsonObject, type JsonValue, stringAt, valueAt } from '../../base/json';
import { digestOf } from '../../kernel/file-digest';
import type { FileSet } from '../../kernel/model';
import { CLUSTER_LABEL } from '../../rancher/names';
import type { Variant } from './deployment';
import { placeKustomizations } from './kustomizations';
import { manifestFilesOf, nameOf } from './manifest-files';
import { commonPart, remainder } from './sharing';

/** Fields that Rancher Fleet ignores in a customization, or merges from all of them. */
const ROOT_ONLY = `name labels annotations paused rolloutStrategy imageScans ignore createNamespace deleteNamespace
  deleteCRDResources namespaceLabels namespaceAnnotations helm.maxHistory helm.skipSchemaValidation
  helm.disableDependencyUpdate`.split(/\s+/);

/** Fields that are at the root together or not at all: Fleet fetches the root's chart, and replaces `correctDrift` whole. */
const TOGETHER = [['helm.repo', 'helm.chart', 'helm.version'], ['correctDrift']];

export interface BundleFiles {
  readonly fleetYaml: JsonObject;
  /** All but fleet.yaml. */
  readonly files: FileSet;
}

/** One bundle for all its clusters: what they share at the root, and the rest in a customization per variant. */
export function bundleFilesOf(variants: readonly Variant[], head: JsonObject, report: Reporter): BundleFiles {
  const manifests = manifestFilesOf(variants);
  const files = new Map<string, string | Uint8Array>(manifests.files);
  const kustomizations = placeKustomizations(variants, files);
  const charts = placeCharts(variants, files);
  // Repositories of charts ignore `charts/` and `*.tgz`.
  if (charts.size > 0) files.set('.gitignore', '!/charts/\n!/charts/**\n');
  // Fleet skips a folder that has nothing but its fleet.yaml.
  if (files.size === 0) files.set('empty.yaml', '# No objects\n');
  const all = variants.map((variant) => {
    const overlays = manifests.overlays.get(variant) ?? [];
    return deepMerge(withoutFalse(variant.deployment.options), kustomizations.get(variant), charts.get(variant), {
      yaml: overlays.length > 0 ? { overlays } : undefined,
    });
  });
  const differs = (path: string): boolean => all.some((one) => !isDeepStrictEqual(at(one, path), at(all[0], path)));
  for (const path of ROOT_ONLY.filter(differs)) {
    report.error(
      `${path} differs from cluster to cluster, and Rancher Fleet has one for a whole bundle`,
      'make it the same',
    );
  }
  const common = TOGETHER.filter((paths) => paths.some(differs))
    .flat()
    .reduce(without, commonPart(all) as JsonObject);
  const customizations = variants.flatMap((variant, index) => {
    const own = remainder(all[index] ?? {}, common);
    return own ? [{ name: nameOf(variant), clusterSelector: selectorOf(variant.clusters), ...own }] : [];
  });
  const fleetYaml = {
    ...head,
    ...common,
    // In the bundle and not in the GitRepo, so that a cluster gets it in the same commit as its customization.
    overrideTargets: [{ clusterSelector: selectorOf(variants.flatMap(({ clusters }) => clusters).sort()) }],
    targetCustomizations: customizations.length > 0 ? customizations : undefined,
  };
  return { fleetYaml, files };
}

function selectorOf(clusters: readonly string[]): JsonObject {
  return clusters.length === 1
    ? { matchLabels: { [CLUSTER_LABEL]: clusters[0] } }
    : { matchExpressions: [{ key: CLUSTER_LABEL, operator: 'In', values: clusters }] };
}

function placeCharts(variants: readonly Variant[], files: Map<string, string | Uint8Array>): Map<Variant, JsonObject> {
  const folders = new Map<string, string>();
  return new Map(
    variants.flatMap((variant) => {
      const { chartFiles, options } = variant.deployment;
      if (!chartFiles) return [];
      const digest = digestOf(chartFiles);
      const wanted = stringAt(options, 'helm', 'chart') ?? '';
      const chart = folders.get(digest) ?? (folders.size > 0 ? `${wanted}-${nameOf(variant)}` : wanted);
      folders.set(digest, chart);
      for (const [path, content] of chartFiles) files.set(`${chart}/${path}`, content);
      return [[variant, { helm: { chart } }]];
    }),
  );
}

/** A customization cannot turn a flag off. Every flag but one defaults to `false`. */
function withoutFalse(options: JsonObject): JsonObject {
  const drop = (fields: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(fields).filter(([key, value]) => value !== false || key === 'createNamespace'));
  return { ...drop(options), helm: isJsonObject(options.helm) ? drop(options.helm) : undefined };
}

function at(options: JsonObject | undefined, path: string): JsonValue | undefined {
  return valueAt(options, ...path.split('.'));
}

function without(options: JsonObject, path: string): JsonObject {
  const [key = '', inner] = path.split('.');
  const { [key]: value, ...rest } = options;
  return inner === undefined || !isJsonObject(value) ? rest : { ...options, [key]: without(value, inner) };
}
