import type { Construct } from 'constructs';
import type { Locator, Reporter } from '../base/diagnostics';
import type { Origin } from '../base/origin';
import { defineAttachment } from './attachment';
import type { EngineCapabilities } from './capabilities';
import type { CommonProps } from './common-props';
import type { StringMap } from './kubernetes';
import type { Lock } from './lock';
import { checkProtocol } from './protocol';

/** The Flux source that holds the tree, and the tree's path in it. */
export interface TreeSource {
  readonly kind: 'GitRepository' | 'OCIRepository';
  readonly name: string;
  /** With no leading or trailing slash; empty for the root. */
  readonly path: string;
}

/** Says where the values at or below a dotted path of a cluster's props came from. */
export type Explain = (field: string) => Origin[];

/** The app that turns charts into a tree. It collects diagnostics and takes literal secrets, which a stock App cannot. */
export interface TreeApp {
  readonly source: TreeSource;
  readonly engine: { readonly can: EngineCapabilities };
  /** Where the engine runs on each cluster, if that is a namespace beside Flux's. */
  readonly engineNamespace?: string;
  /** The folder with a folder of sealed Secrets for each cluster. */
  readonly sealed: string;
  readonly lock: Lock;
  /** Laid over every cluster's `common`. */
  readonly common: CommonProps;
  /** Whether this run writes no Secret, and so can do without their values. */
  readonly withoutSecrets: boolean;
  /** The variables, files and keys whose content may be committed. */
  readonly publicNames: readonly string[];
  /** What those variables and files gave. */
  readonly publicValues: Set<string>;
  /** What `secretEnv` and `secretFile` gave. */
  readonly lookedUpSecrets: Set<string>;
  /** For what is wrong outside any one cluster. */
  readonly report: Reporter;
  /** Has a cluster built when its turn comes, so that one at a time is in memory. */
  addCluster(name: string, build: (scope: Construct) => void, known?: KnownCluster): void;
}

/** What is known of a cluster before it is built. */
export interface KnownCluster {
  readonly labels?: StringMap;
  readonly locate?: Locator;
  readonly explain?: Explain;
}

const TREE_APP = defineAttachment<TreeApp>('tree-app');

/** Lets every construct under a root find its app. */
export function registerTreeApp(root: Construct, treeApp: TreeApp): void {
  checkProtocol(root);
  TREE_APP.set(root, treeApp);
}

export function treeAppOf(scope: Construct): TreeApp | undefined {
  checkProtocol(scope);
  return TREE_APP.get(scope.node.root);
}

/** What the app's GitOps engine can do; `undefined` outside a `FleetApp`. */
export function engineCapabilities(scope: Construct): EngineCapabilities | undefined {
  return treeAppOf(scope)?.engine.can;
}

/** Where one of a cluster's folders is in the source, as Flux wants the path written. */
export function pathInSource(source: TreeSource, ...steps: readonly string[]): string {
  return ['.', source.path, ...steps].filter(Boolean).join('/');
}
