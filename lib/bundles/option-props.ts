import type { JsonObject, JsonValue, StringMap } from '../addon';

/** A key that holds a YAML document of values. */
export interface ValuesKeyRef {
  /** @format dns-subdomain */
  readonly name: string;
  /**
   * Flux reads only the release's own namespace.
   * @default - the release's
   */
  readonly namespace?: string;
  /** @default 'values.yaml' */
  readonly key?: string;
}

/** Values that are read on the cluster. With both references the Secret wins. */
export interface BundleValuesFrom {
  readonly configMapKeyRef?: ValuesKeyRef;
  readonly secretKeyRef?: ValuesKeyRef;
}

export interface BundleHelmOptions {
  /**
   * A chart's name in `repo`, an `oci://` address, a folder in git (`git::https://host/repo.git//folder?ref=v1`), or a
   * local folder or archive.
   * @default - the bundle's folder, if that holds a Chart.yaml
   */
  readonly chart?: string;
  /** An `https://` repository, or the `oci://` address of the chart itself. */
  readonly repo?: string;
  /**
   * A version or a range. Flux resolves a range again at every interval.
   * @default - the newest
   */
  readonly version?: string;
  /**
   * Flux uninstalls a renamed release.
   * @default - made from the bundle's name
   * @maxLength 53
   * @format dns-subdomain
   */
  readonly releaseName?: string;
  /**
   * Chart values, in which `${ }` is a template. They are written into the tree: keep secrets in `valuesFrom`.
   * @default - none
   */
  readonly values?: JsonObject;
  /**
   * Files, from the bundle's folder, that win over `values`.
   * @default - none
   */
  readonly valuesFiles?: readonly string[];
  /**
   * Templates that give YAML. Each replaces a top-level key of the values.
   * @default - none
   */
  readonly templateValues?: StringMap;
  /**
   * Values on the cluster, which win over all others.
   * @default - none
   */
  readonly valuesFrom?: readonly BundleValuesFrom[];
  /**
   * How long Helm waits for the release to become ready. In a customization, a negative number clears it.
   * @default - Helm waits only if another unit depends on the bundle, and then for ten minutes
   * @asType integer
   */
  readonly timeoutSeconds?: number;
  /**
   * Has Helm wait for Jobs too.
   * @default false
   */
  readonly waitForJobs?: boolean;
  /**
   * Undoes the last failed install or upgrade too.
   * @default false
   */
  readonly atomic?: boolean;
  /**
   * Replaces objects in an upgrade, instead of patching them.
   * @default false
   */
  readonly force?: boolean;
  /**
   * Whether an install adopts objects that exist.
   * @default - as Flux does, which adopts from 2.4 on
   */
  readonly takeOwnership?: boolean;
  /**
   * How many revisions Helm keeps; 0 means 2.
   * @default - Flux's 5
   * @asType integer
   * @minimum 0
   */
  readonly maxHistory?: number;
  /**
   * Leaves `${ }` in the values as it is.
   * @default false
   */
  readonly disablePreProcess?: boolean;
  /**
   * Disables DNS lookups in the chart's templates. Only Rancher Fleet supports it.
   * @default false
   */
  readonly disableDNS?: boolean;
  /**
   * Skips the chart's values schema.
   * @default false
   */
  readonly skipSchemaValidation?: boolean;
  /**
   * Does not download a local chart's missing dependencies. Only Rancher Fleet supports it.
   * @default false
   */
  readonly disableDependencyUpdate?: boolean;
}

/** Parts of objects whose changes on the cluster do not count as drift. */
export interface ComparePatch {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  /** The parts, such as `/spec/replicas`. */
  readonly jsonPointers?: readonly string[];
  /** `remove` hides the part at `path`, and `ignore` the whole object. Flux has no other operation. */
  readonly operations?: readonly { readonly op?: string; readonly path?: string; readonly value?: JsonValue }[];
}

/** What a bundle and its customizations can both set. */
export interface BundleOptions {
  /**
   * The namespace of the release, and of objects that name none.
   * @default 'default'
   * @format dns-label
   */
  readonly defaultNamespace?: string;
  /**
   * Puts every object into this namespace. A cluster-scoped manifest is then an error.
   * @default - objects keep their own
   * @format dns-label
   */
  readonly namespace?: string;
  /** @default - none */
  readonly namespaceLabels?: StringMap;
  /** @default - none */
  readonly namespaceAnnotations?: StringMap;
  /**
   * Whether the bundle's namespace is made.
   * @default true
   */
  readonly createNamespace?: boolean;
  /**
   * Deletes the namespace with the bundle. Only Rancher Fleet has it.
   * @default false
   */
  readonly deleteNamespace?: boolean;
  /**
   * The account to install as. Flux looks for it in the release's namespace, and for manifests in `flux-system`.
   * @default - Flux's own
   * @format dns-subdomain
   */
  readonly serviceAccount?: string;
  /**
   * Whether objects stay on the cluster when they leave the tree. PVCs and CRDs among the manifests always stay.
   * @default - true for what may hold data: a chart, a volume or a custom resource
   */
  readonly keepResources?: boolean;
  /**
   * Lets an uninstall delete the CRDs that the chart renders, and with them every object of their kinds.
   * @default false
   */
  readonly deleteCRDResources?: boolean;
  /**
   * Increase it to force an upgrade of the release when nothing has changed.
   * @asType integer
   */
  readonly forceSyncGeneration?: number;
  /**
   * Whether changes made on the cluster are undone.
   * @default - a release's drift is reported, and that of manifests is undone
   */
  readonly correctDrift?: { readonly enabled?: boolean; readonly force?: boolean; readonly keepFailHistory?: boolean };
  /** @default - every difference is drift */
  readonly diff?: { readonly comparePatches?: readonly ComparePatch[] };
  /**
   * Status conditions that do not count against readiness. Only Rancher Fleet has it.
   * @default - none
   */
  readonly ignore?: { readonly conditions?: readonly StringMap[] };
  /**
   * Secrets and ConfigMaps to copy from the management cluster. Only Rancher Fleet has it.
   * @default - none
   */
  readonly downstreamResources?: readonly { readonly kind?: string; readonly name?: string }[];
  /**
   * Folders under `overlays/` whose files replace, add to or, if named `<file>_patch.yaml`, patch the raw manifests.
   * @default - none
   */
  readonly yaml?: { readonly overlays?: readonly string[] };
  /**
   * The folder, inside the bundle's, that holds the kustomization.yaml.
   * @default - the bundle's folder, if that holds one
   */
  readonly kustomize?: { readonly dir?: string };
  /** @default - no chart, unless the bundle's folder is one */
  readonly helm?: BundleHelmOptions;
}
