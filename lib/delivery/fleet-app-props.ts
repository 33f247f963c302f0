import type { RancherDeliveryProps } from '../engines/delivery';
import type { FleetSettings } from '../kurator/settings';

/**
 * How clusters become a tree. A flag of `flotilla synth` wins over the prop of the same name.
 * @validated
 */
export interface FleetAppProps extends FleetSettings {
  /** @default - CDK8S_OUTDIR, or else `dist` */
  readonly outdir?: string;
  /**
   * The GitOps engine that the tree is for.
   * @default 'flux'
   */
  readonly delivery?: 'flux' | 'rancher-fleet' | 'argo-cd';
  /**
   * For the delivery `rancher-fleet`.
   * @default - a GitRepo named `flotilla`, with no shard
   */
  readonly rancherFleet?: RancherDeliveryProps;
  /**
   * For the delivery `argo-cd`: the namespace that Argo CD runs in.
   * @default 'argocd'
   * @format dns-label
   */
  readonly argoCdNamespace?: string;
  /**
   * For the delivery `argo-cd`: one Argo CD delivers to every cluster, and knows each under its name.
   * @default - each cluster runs its own
   */
  readonly argoCdCentral?: boolean;
  /**
   * Where the output folder is in the repository; `.` for its root.
   * @default - where it is in its git checkout, or `dist` outside any; with `ociUrl`, the root of the artifact
   */
  readonly gitPath?: string;
  /**
   * The repository's URL, when `flux bootstrap` has not made a source for it: `https://`, `ssh://` or `git@host:path`.
   * Argo CD needs this or `ociUrl`.
   * @default - the source exists
   */
  readonly gitUrl?: string;
  /**
   * The branch of `gitUrl` that the clusters follow.
   * @default 'main'
   * @minLength 1
   */
  readonly gitBranch?: string;
  /**
   * The artifact that the tree is pushed to, in place of git, as `oci://host/path:tag`.
   * @default - the tree is in git
   */
  readonly ociUrl?: string;
  /**
   * The Secret in the engine's namespace with the credentials for `gitUrl` or `ociUrl`.
   * @default - none; for SSH the source's name, or under Argo CD `flotilla`
   * @format dns-subdomain
   */
  readonly sourceSecret?: string;
  /**
   * The folder that `flotilla secrets seal` writes, from the working directory.
   * @default - the nearest `sealed` at or above the folder that holds the output, or else the input
   * @minLength 1
   */
  readonly sealed?: string;
  /**
   * The name of the Flux source, in `flux-system`, that holds the tree.
   * @default 'flux-system'
   * @format dns-label
   */
  readonly sourceName?: string;
  /**
   * Every cluster's `common.registry`.
   * @default - each cluster's own
   * @format registry
   */
  readonly imageRegistry?: string;
  /**
   * Every cluster's `common.chartRepository`.
   * @default - each cluster's own
   * @format url
   */
  readonly chartRepository?: string;
  /**
   * The variables, files and keys whose content may be committed, though it would count as secret.
   * @default - none
   */
  readonly public?: readonly string[];
  /**
   * The only clusters to build. The folders of the others are left as they are.
   * @default - all
   */
  readonly clusters?: readonly string[];
  /**
   * Builds only the clusters whose labels match, as in `env=prod,region!=eu`. The folders of the others are left as they are.
   * @default - all
   */
  readonly selector?: string;
  /**
   * With `check`, a git ref. If some clusters' folders have changed since this branch left it, only those must be up to date.
   * @default - every cluster must be
   * @minLength 1
   */
  readonly base?: string;
  /**
   * Writes nothing, and fails if the tree on disk is not what would be written.
   * @default false
   */
  readonly check?: boolean;
  /**
   * Makes warnings errors.
   * @default false
   */
  readonly strict?: boolean;
}

/** What the command line asks of the app that it runs. */
export interface Flags extends FleetAppProps {
  /** Asks for the origins of a cluster's values in place of a tree. */
  readonly explain?: { readonly cluster: string; readonly field: string };
  /** Asks, in place of a tree, for what the app wants of its lock. The answer goes into the receipt. */
  readonly survey?: boolean;
  /** A file for `synth()` to make. Without it, `--check` would pass for a program that checked nothing. */
  readonly receipt?: string;
}

/** The variable in which `flotilla synth` hands its flags, as JSON, to the app that it runs. */
export const FLAGS_VARIABLE = 'FLOTILLA_SYNTH_FLAGS';
