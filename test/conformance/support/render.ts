import { join } from 'node:path';
import { formatDiagnostics } from '../../../lib/base/diagnostics';
import type { RenderedCluster } from '../../../lib/review/rendered-cluster';
import { Renderer } from '../../../lib/review/renderer';
import { readClusterTree } from '../../../lib/review/tree';
import { checkCluster } from '../../../lib/review/verify';
import type { SynthesizedCluster } from '../../../lib/testing';
import { folderWith } from '../../support/folders';
import { CHARTS } from './needs';

/** That of the API server which .ci/run installs. */
const KUBERNETES_VERSION = '1.34.0';

export const renderer = new Renderer({
  cache: join(__dirname, '../../../node_modules/.cache/flotilla-renders'),
  charts: CHARTS,
  offline: true,
});

export const tempFolder = (files: Iterable<readonly [string, string | Uint8Array]> = []) =>
  folderWith(Object.fromEntries(files));

/** Writes the whole tree, and gives its root. The cluster's folder is `<root>/<name>`. */
export function writeTree(cluster: SynthesizedCluster): string {
  return tempFolder(cluster.files);
}

/** Renders the releases whose charts are at hand, and leaves the others unchecked. */
export function renderAvailable(cluster: SynthesizedCluster): Promise<RenderedCluster> {
  const tree = readClusterTree(join(writeTree(cluster), cluster.name));
  return renderer.render({ ...tree, inventory: { kubernetesVersion: KUBERNETES_VERSION, ...tree.inventory } });
}

/** Everything that would end up on a cluster: manifests, and each chart's CRDs, post-rendered templates and hooks. */
export class Rendered {
  readonly objects: any[];

  constructor(readonly cluster: RenderedCluster) {
    this.objects = cluster.objects.map(({ object }) => object);
  }

  all(kind: string): any[] {
    return this.objects.filter((object) => object.kind === kind);
  }

  find(kind: string, name: string, namespace?: string): any {
    const found = this.all(kind).filter(
      ({ metadata }) => metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace,
    );
    if (found.length === 1) return found[0];
    const names = this.all(kind).map(({ metadata }) => `${metadata.namespace ?? ''}/${metadata.name}`);
    throw new Error(`There are ${found.length} of ${kind} ${name}, among: ${names.join(', ')}`);
  }

  /** What one HelmRelease renders. */
  of(release: string): any[] {
    return this.cluster.objects.filter((entry) => entry.release?.name === release).map(({ object }) => object);
  }
}

/** Renders every release with the real helm, and throws if one does not render. */
export async function render(cluster: SynthesizedCluster): Promise<Rendered> {
  const rendered = await renderAvailable(cluster);
  const reasons = rendered.releases.flatMap(({ name, outcome }) =>
    outcome.type === 'rendered' ? [] : [`${name}: ${outcome.reason}`],
  );
  if (reasons.length > 0) throw new Error(reasons.join('\n'));
  return new Rendered(rendered);
}

/** What `flotilla verify` would print, warnings included, one finding an item. */
export async function verifyFindings(cluster: SynthesizedCluster): Promise<string[]> {
  const diagnostics = await checkCluster(await renderAvailable(cluster), renderer);
  return diagnostics.map((diagnostic) => formatDiagnostics([diagnostic]));
}

export async function expectVerified(cluster: SynthesizedCluster): Promise<void> {
  expect(await verifyFindings(cluster)).toEqual([]);
}
