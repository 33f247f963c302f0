import type { Construct } from 'constructs';
import type { Locator, Reporter } from '../base/diagnostics';
import type { Origin } from '../base/origin';
import { defineAttachment } from './attachment';
import type { EngineCapabilities } from './capabilities';
import type { CommonProps } from './common-props';
import type { StringMap } from './kubernetes';
import type { Lock } from './lock';
import { checkProtocol } from './protocol';
import type { RolloutPlan } from './rollout-plan';

/** The Flux source that holds the tree, and the tree's path in it. */
export interface TreeSource {
  readonly kind: 'GitRepository' | 'OCIRepository';
  readonly name: string;
  /** With no leading or trailing slash; empty for the root. */
  readonly path: string;
}

/** How a fleet's hub and members work together. */
export interface FleetSettings {
  /**
   * The cluster that gets the hub's parts. It may be a member.
   * @default 'hub'
   * @format dns-label
   */
  readonly hub?: string;
  /**
   * Puts all that the members install into the hub's tree, so that they need no Flux of their own.
   * @default false
   */
  readonly driveFromHub?: boolean;
  /**
   * Names the plugins' Helm releases as Kurator does, so that Flux takes a running install over.
   * @default false
   */
  readonly kuratorReleaseNames?: boolean;
}

/** A group of a fleet, with the clusters that it selects. */
export interface MemberGroup {
  readonly name: string;
  readonly labels?: StringMap;
  readonly members: readonly string[];
}

/** Says where the values at or below a dotted path of a cluster's props came from. */
export type Explain = (field: string) => Origin[];

/** The app that turns charts into a tree. It collects diagnostics and takes literal secrets, which a stock App cannot. */
export interface ClusterHost {
  readonly source: TreeSource;
  readonly engine: { readonly can: EngineCapabilities };
  /** The folder with a folder of sealed Secrets for each cluster. */
  readonly sealed: string;
  readonly lock: Lock;
  /** Laid over every cluster's `common`. */
  readonly common: CommonProps;
  /** Laid over every fleet's props. */
  readonly fleets: FleetSettings;
  /** Whether this run writes no Secret, and so can do without their values. */
  readonly withoutSecrets: boolean;
  /** The plans of the bundles that have a rollout strategy. */
  readonly rollouts: RolloutPlan[];
  /** The groups of every fleet. */
  readonly groups: MemberGroup[];
  /** For what is wrong outside any one cluster. */
  readonly report: Reporter;
  /** Has a cluster built when its turn comes, so that one at a time is in memory. */
  addCluster(name: string, build: (scope: Construct) => void, locate?: Locator, explain?: Explain): void;
}

const HOST = defineAttachment<ClusterHost>('host');

/** Makes `host` the host of every construct under a root. */
export function registerHost(root: Construct, host: ClusterHost): void {
  checkProtocol(root);
  HOST.set(root, host);
}

export function hostOf(scope: Construct): ClusterHost | undefined {
  checkProtocol(scope);
  return HOST.get(scope.node.root);
}

/** Where one of a cluster's folders is in the source, as Flux wants the path written. */
export function pathInSource(source: TreeSource, ...steps: readonly string[]): string {
  return ['.', source.path, ...steps].filter(Boolean).join('/');
}
