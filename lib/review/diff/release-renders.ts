import { randomUUID } from 'node:crypto';
import { ConfigError } from '../../base/diagnostics';
import type { ClusterTree } from '../../engines/cluster-tree';
import { helmNamesOf } from '../../kernel/helm/names';
import { identityOf, type KubernetesObject } from '../../kernel/kubernetes';
import { masked } from '../mask';
import type { Installed, RenderedRelease } from '../rendered-cluster';
import type { Renderer } from '../renderer';
import type { Unrendered } from './model';
import type { PlacedRelease, ReleasePair } from './releases';

const SALT = randomUUID();

export interface ChartObject {
  /** A Secret's values are masked. */
  readonly object: KubernetesObject;
  readonly step: Installed['step'];
}

/** What a release puts on its cluster, by each object's identity. Hooks come and go with each upgrade, and are left out. */
export type ChartObjects = ReadonlyMap<string, ChartObject>;

export interface RenderedPair extends ReleasePair {
  /** Empty on the side that lacks the release. */
  readonly old: ChartObjects;
  readonly fresh: ChartObjects;
}

/** Renders both sides of each pair. A pair of which one side does not render is only named. */
export async function renderPairs(
  renderer: Renderer,
  before: ClusterTree,
  after: ClusterTree,
  pairs: readonly ReleasePair[],
): Promise<{ rendered: RenderedPair[]; unrendered: Unrendered[] }> {
  const [old, fresh] = await Promise.all([
    renderReleases(
      renderer,
      before,
      pairs.flatMap((pair) => pair.before?.object ?? []),
    ),
    renderReleases(
      renderer,
      after,
      pairs.flatMap((pair) => pair.after?.object ?? []),
    ),
  ]);
  const result = { rendered: [] as RenderedPair[], unrendered: [] as Unrendered[] };
  for (const pair of pairs) {
    const was = (pair.before && old.get(pair.before.object)) ?? new Map();
    const is = (pair.after && fresh.get(pair.after.object)) ?? new Map();
    const release = nameOf((pair.after ?? pair.before) as PlacedRelease);
    if (typeof is === 'string') result.unrendered.push({ release, reason: is });
    else if (typeof was === 'string') result.unrendered.push({ release, reason: `in the old tree, ${was}` });
    else result.rendered.push({ ...pair, old: was, fresh: is });
  }
  return result;
}

/** The objects of each HelmRelease, or why it does not render. */
export async function renderReleases(
  renderer: Renderer,
  tree: ClusterTree,
  wanted: readonly KubernetesObject[],
): Promise<Map<KubernetesObject, ChartObjects | string>> {
  if (wanted.length === 0) return new Map();
  try {
    const { releases } = await renderer.render(tree, ({ object }) => wanted.includes(object));
    const chosen = releases.filter(({ entry }) => wanted.includes(entry.object));
    return new Map(chosen.map((release) => [release.entry.object, objectsOf(release)]));
  } catch (error) {
    // Helm or kustomize is not installed.
    if (!(error instanceof ConfigError)) throw error;
    const reason = error.diagnostics.map(withFix).join('; ');
    return new Map(wanted.map((release) => [release, reason]));
  }
}

function objectsOf({ outcome, objects }: RenderedRelease): ChartObjects | string {
  if (outcome.type !== 'rendered') return withFix({ message: outcome.reason, fix: outcome.fix });
  const lasting = objects.filter(({ step }) => step !== 'hook');
  return new Map(lasting.map(({ object, step }) => [identityOf(object), { object: masked(object, SALT), step }]));
}

function withFix({ message, fix }: { message: string; fix?: string }): string {
  return fix === undefined ? message : `${message} (${fix})`;
}

/** As `namespace/name`, with Helm's names. */
export function nameOf({ object, member }: PlacedRelease): string {
  const { targetNamespace, releaseName } = helmNamesOf(object);
  return `${targetNamespace}/${releaseName}${member === undefined ? '' : ` on ${member}`}`;
}
