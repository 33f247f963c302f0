import type { Diagnostic } from '../base/diagnostics';
import type { JsonObject } from '../base/json';
import type { ClusterTree, TreeUnit } from '../engines/cluster-tree';
import { describeObject, type KubernetesObject } from '../kernel/kubernetes';
import type { ChartSource } from './chart-source';
import type { RenderRequest } from './helm';
import type { PostRendered } from './post-render';

/** One object that ends up on a cluster, and what puts it there. */
export interface Installed {
  object: KubernetesObject;
  readonly unit: TreeUnit;
  /** The file of the object, or of its HelmRelease. */
  readonly file: string;
  /** The cluster that it lands on: empty for the tree's own, else the name of the kubeconfig that reaches it. */
  readonly destination: string;
  readonly step: 'manifest' | 'crds' | 'template' | 'hook';
  readonly release?: RenderedRelease;
}

export type Outcome =
  | { readonly type: 'rendered'; readonly request: RenderRequest; readonly idlePatches: PostRendered['idle'] }
  | { readonly type: 'failed' | 'unchecked'; readonly reason: string; readonly fix?: string };

export interface RenderedRelease {
  /** The HelmRelease's name. */
  readonly name: string;
  readonly releaseName: string;
  /** Where the chart's objects go. */
  readonly namespace: string;
  /** The HelmRelease itself. */
  readonly entry: Installed;
  readonly destination: string;
  /** Every release that is ready before this one starts. */
  readonly after: ReadonlySet<RenderedRelease>;
  readonly source: ChartSource;
  readonly values: JsonObject;
  /** The `valuesFrom` objects whose content the tree does not show. */
  readonly unseen: readonly string[];
  readonly outcome: Outcome;
  readonly objects: readonly Installed[];
}

export interface RenderedCluster {
  readonly tree: ClusterTree;
  /** The version that it was rendered for, if one is known. */
  readonly kubernetesVersion?: string;
  readonly releases: readonly RenderedRelease[];
  /** The manifests, then what each release renders. */
  readonly objects: readonly Installed[];
}

/** A diagnostic about an object. Its source names no cluster, so what a fleet shares is printed once. */
export function finding(
  { object, unit, release }: Installed,
  message: string,
  rest: Partial<Diagnostic> = {},
): Diagnostic {
  const source = `units/${unit.name}: ${describeObject(object)}${release ? ` (of release ${release.name})` : ''}`;
  return { severity: 'error', source, message, ...rest };
}

/** What puts an object on the cluster, as a message names it. */
export function ownerOf({ unit, release }: Installed): string {
  return release ? `release ${release.name}` : `unit ${unit.name}`;
}

/** A test that passes once per release or unit and subject, since a chart may name one missing thing in every object. */
export function oncePerOwner(): (user: Installed, subject: string) => boolean {
  const told = new Set<string>();
  return (user, subject) => {
    const key = `${user.unit.name} ${ownerOf(user)} ${subject}`;
    return !told.has(key) && Boolean(told.add(key));
  };
}

/** Whether a release without a render could be what makes a missing object: then nothing is claimed about it. */
export function mayBeUnseen({ releases }: RenderedCluster, destination: string, namespace?: string): boolean {
  return releases.some(
    (release) =>
      release.outcome.type !== 'rendered' &&
      release.destination === destination &&
      (namespace === undefined || release.namespace === namespace),
  );
}
