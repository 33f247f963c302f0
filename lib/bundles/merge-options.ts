import { type FieldPath, type Reporter, valueAt } from '../addon';
import type { BundleHelmOptions, BundleOptions, BundleValuesFrom } from './option-props';

/** The bundle's own options or those of a customization, and where they are written. */
export interface OptionLayer {
  readonly options: BundleOptions;
  readonly report: Reporter;
}

/** The options that Fleet reads in a customization and never applies. */
export const ROOT_ONLY: readonly FieldPath[] = [
  ['createNamespace'],
  ['deleteNamespace'],
  ['deleteCRDResources'],
  ['ignore'],
  ['helm', 'maxHistory'],
  ['helm', 'skipSchemaValidation'],
  ['helm', 'disableDependencyUpdate'],
];

/** A bundle's options for one cluster. */
export class ResolvedOptions {
  /** `helm.values` and `helm.valuesFiles` are the root's: they merge only once the files are read. */
  readonly options: BundleOptions;

  constructor(readonly layers: readonly [OptionLayer, ...OptionLayer[]]) {
    const [{ options: root }, ...others] = layers;
    const [first, ...rest] = others.map(({ options }) => withCoordinatesOf(root, options));
    this.options = first ? mergeOptions(root, rest.reduce(mergeOptions, first)) : root;
  }

  /** Of the release, and of objects that name none. */
  get namespace(): string {
    return this.options.namespace ?? this.options.defaultNamespace ?? 'default';
  }

  /** Reports at an option in the last layer that sets it. */
  at(...path: FieldPath): Reporter {
    const layer = this.layers.findLast(({ options }) => valueAt(options, ...path) !== undefined) ?? this.layers[0];
    return layer.report.at(...path);
  }

  /** Reports at an item of a merged list, in the layer that it came from. */
  atItem(item: unknown, ...path: FieldPath): Reporter {
    for (const { options, report } of this.layers.toReversed()) {
      const list: unknown = valueAt(options, ...path);
      if (Array.isArray(list) && list.includes(item)) return report.at(...path, list.indexOf(item));
    }
    return this.at(...path);
  }
}

/** Rancher Fleet applies this first, so a later customization that sets only values resets an earlier one's version. */
function withCoordinatesOf({ helm: root }: BundleOptions, custom: BundleOptions): BundleOptions {
  const { helm } = custom;
  if (!helm) return custom;
  const [repo, chart, version] = [helm.repo || root?.repo, helm.chart || root?.chart, helm.version || root?.version];
  return { ...custom, helm: { ...helm, repo, chart, version } };
}

/** Lays a customization over options. It can replace a value, but neither empty one nor turn a flag off. */
export function mergeOptions(base: BundleOptions, custom: BundleOptions): BundleOptions {
  const comparePatches = mergeByKey(
    base.diff?.comparePatches,
    custom.diff?.comparePatches,
    ({ apiVersion, kind, namespace, name }) => [apiVersion, kind, namespace, name].join('|'),
  );
  return {
    ...base,
    defaultNamespace: custom.defaultNamespace || base.defaultNamespace,
    namespace: custom.namespace || base.namespace,
    namespaceLabels: mergeMaps(base.namespaceLabels, custom.namespaceLabels),
    namespaceAnnotations: mergeMaps(base.namespaceAnnotations, custom.namespaceAnnotations),
    serviceAccount: custom.serviceAccount || base.serviceAccount,
    keepResources: either(base.keepResources, custom.keepResources),
    forceSyncGeneration: Math.max(0, custom.forceSyncGeneration ?? 0) || base.forceSyncGeneration,
    correctDrift: custom.correctDrift ?? base.correctDrift,
    diff: comparePatches && { comparePatches },
    downstreamResources: mergeByKey(
      base.downstreamResources,
      custom.downstreamResources,
      ({ kind, name }) => `${kind?.toLowerCase()}|${name}`,
    ),
    yaml: custom.yaml ? { overlays: [...(base.yaml?.overlays ?? []), ...(custom.yaml.overlays ?? [])] } : base.yaml,
    kustomize: custom.kustomize?.dir ? custom.kustomize : base.kustomize,
    helm: custom.helm ? mergeHelm(base.helm ?? {}, custom.helm) : base.helm,
  };
}

function mergeHelm(base: BundleHelmOptions, custom: BundleHelmOptions): BundleHelmOptions {
  const timeout = custom.timeoutSeconds || base.timeoutSeconds;
  return {
    ...base,
    repo: custom.repo || base.repo,
    chart: custom.chart || base.chart,
    version: custom.version || base.version,
    releaseName: custom.releaseName || base.releaseName,
    templateValues: mergeMaps(base.templateValues, custom.templateValues),
    valuesFrom: mergeByKey(base.valuesFrom, custom.valuesFrom, keyOfValuesFrom),
    timeoutSeconds: timeout && Math.max(0, timeout),
    force: either(base.force, custom.force),
    atomic: either(base.atomic, custom.atomic),
    takeOwnership: either(base.takeOwnership, custom.takeOwnership),
    waitForJobs: either(base.waitForJobs, custom.waitForJobs),
    disablePreProcess: either(base.disablePreProcess, custom.disablePreProcess),
    disableDNS: either(base.disableDNS, custom.disableDNS),
  };
}

function keyOfValuesFrom({ configMapKeyRef, secretKeyRef }: BundleValuesFrom): string {
  const ref = configMapKeyRef ?? secretKeyRef;
  return [Boolean(configMapKeyRef), ref?.namespace, ref?.name, ref?.key].join('|');
}

function either(base: boolean | undefined, custom: boolean | undefined): boolean | undefined {
  return base || (custom ?? base);
}

function mergeMaps<T extends object>(base: T | undefined, custom: T | undefined): T | undefined {
  return custom ? { ...base, ...custom } : base;
}

/** An item replaces the one of its key in place, or is appended. Of the customization's duplicates the first counts. */
function mergeByKey<T>(
  base: readonly T[] | undefined,
  custom: readonly T[] | undefined,
  keyOf: (item: T) => string,
): readonly T[] | undefined {
  if (!custom) return base;
  const merged = [...(base ?? [])];
  for (const [index, item] of custom.entries()) {
    const same = (other: T): boolean => keyOf(other) === keyOf(item);
    if (custom.findIndex(same) < index) continue;
    const at = merged.findIndex(same);
    merged[at < 0 ? merged.length : at] = item;
  }
  return merged;
}
