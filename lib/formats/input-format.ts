import type { Locator, Reporter } from '../base/diagnostics';
import { stringAt } from '../base/json';
import { isDnsLabel } from '../base/schema/formats';
import type { YamlDocument } from '../base/yaml/reader';
import type { ClusterChartProps } from '../cluster/props';
import type { TreeApp } from '../kernel/tree-app';
import type { FleetSettings } from '../kurator/settings';
import type { RolloutPlan } from '../rancher/rollout-plan';

/** What an input says about one cluster. */
export interface ClusterInput {
  readonly name: string;
  readonly props: ClusterChartProps;
  /** Says where a path of `props` was written. */
  readonly locate: Locator;
}

export interface InputOptions extends FleetSettings {
  /**
   * Fetches what an input names by an http or https URL.
   * @default false
   */
  readonly allowRemote?: boolean;
  /**
   * The caller has no flag that allows it, so messages suggest none.
   * @default false
   */
  readonly neverRemote?: boolean;
  /**
   * Lets the variables and files of secret fields be absent. The tree is the same; the Secrets are of no use.
   * @default false
   */
  readonly withoutSecrets?: boolean;
  /**
   * The variables that `{env://}` reads.
   * @default process.env
   */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** The id of the account that has the IAM roles of an EKSCluster. */
  readonly awsAccount?: string;
  /** The variables and files whose content may be committed. */
  readonly publicNames?: readonly string[];
  /** Takes that content. */
  readonly publicValues?: Set<string>;
  /** What the engine that the tree is for can do. */
  readonly engine?: TreeApp['engine'];
  /**
   * What lies in the named folders and is no input, such as the output.
   * @default - nothing
   */
  readonly ignoredPaths?: readonly string[];
  /** Where the tree is written. */
  readonly outdir?: string;
  /** Takes the plan of each bundle that has a rollout strategy. */
  readonly onRollout?: (plan: RolloutPlan) => void;
}

/** All that a format is given, at once, so that it can join documents of several files. */
export interface FormatSources {
  /** The documents that the format claimed, in the order given. */
  readonly documents: readonly YamlDocument[];
  /** The files that any format's documents were read from. */
  readonly files: readonly string[];
  /** The folders among the paths. */
  readonly folders: readonly string[];
  /** The names of the clusters that earlier formats gave. */
  readonly clusterNames: readonly string[];
}

/** One family of users' files. */
export interface InputFormat {
  /** The kinds that it reads, for messages. */
  readonly kinds: readonly string[];
  /** Files of these names are read from anywhere below a folder. */
  readonly fileNames?: readonly string[];
  /** The folder that a named file stands for, if it is read as part of that. */
  folderOf?(file: string): string | undefined;
  claims(document: YamlDocument): boolean;
  /** Reports all that is wrong, and gives what is sound. */
  read(sources: FormatSources, options: InputOptions, report: Reporter): Promise<ClusterInput[]> | ClusterInput[];
}

/** A cluster's name as a DNS label, which folders and object names need; `undefined` when nothing of it is left. */
export function toClusterName(name: string, report: Reporter): string | undefined {
  if (isDnsLabel(name)) return name;
  const letters = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const label = letters
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 63)
    .replace(/^-|-$/g, '');
  if (label) report.warn(`is no DNS label, so the cluster is named "${label}"`, `write "${label}"`);
  else report.error('needs a Latin letter or a digit', 'use lower-case letters, digits and inner dashes');
  return label || undefined;
}

export function kindOf({ value }: YamlDocument): string {
  return stringAt(value, 'kind') ?? '';
}
