import type { Construct } from 'constructs';
import type { AddonProps, JsonObject, LabelSelector, StringMap } from '../addon';
import type { BundleOptions } from './option-props';

/** Selects clusters. Every field that is given must match, and a target with no field matches no cluster. */
export interface BundleTarget {
  /** For messages and plans; it chooses nothing. */
  readonly name?: string;
  /** A cluster's name, or its label `management.cattle.io/cluster-display-name`. */
  readonly clusterName?: string;
  /** Tests the cluster's labels. `{}` matches every cluster. */
  readonly clusterSelector?: LabelSelector;
  /** The name of a group that the cluster is in. */
  readonly clusterGroup?: string;
  /** Tests the labels of a group that the cluster is in: of the one in `clusterGroup`, if that is set. */
  readonly clusterGroupSelector?: LabelSelector;
}

/** Options for the clusters that a target matches, merged over the bundle's own. */
export interface TargetCustomization extends BundleTarget, BundleOptions {
  /**
   * Keeps the bundle off these clusters.
   * @default false
   */
  readonly doNotDeploy?: boolean;
}

/** What must be ready on the same cluster first. Name and selector together must both match. */
export interface BundleDependency {
  /** A bundle's name or, if no bundle has it, the name of any unit, such as `cert-manager`. */
  readonly name?: string;
  /** Tests bundles' labels, among them `fleet.cattle.io/bundle-name`. */
  readonly selector?: LabelSelector;
  /**
   * The states that count as ready. Flux knows only `Ready`.
   * @default ['Ready']
   */
  readonly acceptedStates?: readonly (
    | 'Ready'
    | 'NotReady'
    | 'Pending'
    | 'OutOfSync'
    | 'Modified'
    | 'WaitApplied'
    | 'ErrApplied'
  )[];
}

/** A number of clusters or partitions, or a share of them such as `25%`. */
export type RolloutSize = number | string;

export interface RolloutPartition extends BundleTarget {
  /** @default - the strategy's */
  readonly maxUnavailable?: RolloutSize;
}

/** The order in which clusters get a change. */
export interface RolloutStrategy {
  /**
   * How many clusters change at once, in all and in each partition.
   * @default '100%'
   */
  readonly maxUnavailable?: RolloutSize;
  /**
   * How many partitions may fail before the rollout stops.
   * @default 0
   */
  readonly maxUnavailablePartitions?: RolloutSize;
  /**
   * The size of each partition when `partitions` is not given; 0 makes a single one.
   * @default '25%'
   */
  readonly autoPartitionSize?: RolloutSize;
  /**
   * Fewer clusters than this make a single partition.
   * @default 200
   * @asType integer
   */
  readonly autoPartitionThreshold?: number;
  /**
   * How many first installs Rancher Fleet starts in one pass.
   * @default 50
   * @asType integer
   */
  readonly maxNew?: number;
  /** @default - cut from the clusters in the order of their names */
  readonly partitions?: readonly RolloutPartition[];
}

/** A registry repository to watch for new tags. */
export interface ImageScan {
  /** Not used. */
  readonly name?: string;
  /** The repository; a tag does not count. A scan with no image is skipped. */
  readonly image?: string;
  /** Names the scan in the comments that mark where a new tag goes. Required with `image`. */
  readonly tagName?: string;
  /**
   * @default '15m'
   * @format go-duration
   */
  readonly interval?: string;
  /** A pull Secret for the registry. Flux reads it in `flux-system`. */
  readonly secretRef?: { readonly name: string };
  /** @default false */
  readonly suspend?: boolean;
  /** Set by Rancher Fleet itself. */
  readonly gitrepoName?: string;
  /**
   * Which tag is the newest. `semver` wins over `alphabetical`, whose `desc` picks the greatest tag.
   * @default - the highest semantic version
   */
  readonly policy?: {
    readonly semver?: { readonly range?: string };
    readonly alphabetical?: { readonly order?: string };
  };
}

/** The fields of a fleet.yaml. */
export interface BundleSpec extends BundleOptions {
  /**
   * Names the unit, `bundle-<name>`, and by default the release. Flux deletes what a renamed unit held, unless it is kept.
   * @default - the construct's id, or the key in `bundles`
   * @format dns-subdomain
   */
  readonly name?: string;
  /**
   * What other bundles' `dependsOn` selects this one by. They are put on its Flux Kustomization.
   * @default - none
   */
  readonly labels?: StringMap;
  /** @default - none */
  readonly annotations?: StringMap;
  /**
   * Changes are written to the tree, but Flux does not apply them.
   * @default false
   */
  readonly paused?: boolean;
  /** @default - only what the objects call for, such as the unit that brings their CRD */
  readonly dependsOn?: readonly BundleDependency[];
  /**
   * The clusters that get the bundle. With an empty list, the customizations select them.
   * @default - every cluster, or the targets of the GitRepo
   */
  readonly overrideTargets?: readonly BundleTarget[];
  /**
   * Customizations that are tried before `targetCustomizations`. They do not limit which clusters get the bundle.
   * @default - none
   */
  readonly targets?: readonly TargetCustomization[];
  /** @default - none */
  readonly targetCustomizations?: readonly TargetCustomization[];
  /**
   * Whether a cluster gets the first customization that matches it, or all of them in order.
   * @default 'FirstMatch'
   */
  readonly targetCustomizationMode?: 'FirstMatch' | 'AllMatches';
  /**
   * Written as a plan of waves, for a bundle in a `Fleet`'s `bundles` or in a folder.
   * @default - no plan
   */
  readonly rolloutStrategy?: RolloutStrategy;
  /** @default - none */
  readonly imageScans?: readonly ImageScan[];
  /**
   * Whether plain Secrets with data are written into the tree, and so into git.
   * @default false
   */
  readonly commitSecrets?: boolean;
  /**
   * Whether it provides a StorageClass, and so is installed before everything with PVCs.
   * @default - true for a StorageClass object, and for a chart that is named like a provisioner
   */
  readonly providesStorage?: boolean;
  /**
   * The images that the chart runs, so that they move to the mirror.
   * @default - none, which warns when there is a mirror
   */
  readonly images?: readonly string[];
  /**
   * A Secret in the release's namespace with the credentials for the chart's repository.
   * @default - none
   * @format dns-subdomain
   */
  readonly helmSecretName?: string;
  /**
   * The credentials are used only for a repository whose URL starts with a match of this expression.
   * @default - for any
   */
  readonly helmRepoURLRegex?: string;
}

/** `scope` is a chart that has the bundle's name, and its namespace on that cluster. */
export type BundleConstructs = (scope: Construct, cluster: BundleCluster) => void;

/** A bundle, and where its content is. */
export interface BundleConfig extends BundleSpec {
  /**
   * The certificate authority of the chart's repository, as PEM: what `cacerts` is in the Secret of `helmSecretName`.
   * @default - the system's
   */
  readonly helmCa?: string;
  /**
   * The folder with the manifests, overlays, kustomization or chart. A fleet.yaml in it is not read.
   * @default - no folder; `valuesFiles` and a local chart are then found from the working directory
   */
  readonly path?: string;
  /**
   * No file outside this folder is read.
   * @default - the working directory if `path` lies in it, or else `path`
   */
  readonly root?: string;
  /**
   * Files and folders below `path` that are not part of the bundle.
   * @default - none
   */
  readonly exclude?: readonly string[];
  /**
   * Adds cdk8s constructs. It runs for each cluster that gets the bundle.
   * @default - none
   */
  readonly constructs?: BundleConstructs;
  /**
   * Merged over the `spec` of the bundle's Flux objects, for what a fleet.yaml has no field for.
   * @default - none
   */
  readonly flux?: { readonly kustomization?: JsonObject; readonly helmRelease?: JsonObject };
}

/** What bundles know of a cluster, beside its labels. */
export interface BundleContext {
  /**
   * For `clusterName` and `.ClusterName`.
   * @default - the chart's id
   */
  readonly name?: string;
  /**
   * For `.ClusterAnnotations`.
   * @default - none
   */
  readonly annotations?: StringMap;
  /**
   * For `.ClusterValues`.
   * @default - none
   */
  readonly templateValues?: JsonObject;
  /**
   * The labels of each group that the cluster is in, by the group's name. A `Fleet` fills in its groups.
   * @default - none
   */
  readonly groups?: { readonly [name: string]: StringMap };
}

/** A cluster as targets and templates see it. */
export interface BundleCluster extends BundleContext {
  readonly name: string;
  readonly labels: StringMap;
  /**
   * For `.ClusterNamespace`.
   * @default - that of `rancherCluster`
   */
  readonly namespace?: string;
  /**
   * Pauses every bundle on the cluster.
   * @default - that of `rancherCluster`
   */
  readonly paused?: boolean;
}

/** @validated */
export interface BundleProps extends BundleConfig, AddonProps {
  /**
   * The cluster to resolve the bundle for, field by field over what the enclosing `ClusterChart` knows.
   * @default - the enclosing ClusterChart, or a cluster that has the chart's id and no labels
   */
  readonly cluster?: Partial<BundleCluster>;
}
