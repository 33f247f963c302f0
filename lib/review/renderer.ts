import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { ConfigError } from '../base/diagnostics';
import { listAt, stringAt, valueAt } from '../base/json';
import type { ClusterTree, TreeUnit } from '../engines/cluster-tree';
import { isBuiltInClusterScoped } from '../kernel/built-in-apis';
import { digestOf } from '../kernel/file-digest';
import { isHook, postRendersHooks } from '../kernel/helm/hooks';
import { helmNamesOf } from '../kernel/helm/names';
import { apiOf, definedApi, HELM_RELEASE, isCrd, type KubernetesObject } from '../kernel/kubernetes';
import type { FileSet } from '../kernel/model';
import { LocalChart } from './chart-files';
import { type ChartSource, chartSourceOf } from './chart-source';
import { ChartStore, type ChartStoreOptions } from './chart-store';
import { ContentCache } from './content-cache';
import { Helm, type RenderRequest } from './helm';
import { servedVersions } from './objects';
import { fetchesResources } from './own-kustomization';
import { postRender } from './post-render';
import { orRefusal, ProgramError } from './programs';
import { valuesOf } from './release-values';
import { remembering } from './remember';
import type { Installed, Outcome, RenderedCluster, RenderedRelease } from './rendered-cluster';
import { treeChart } from './tree-chart';

export interface RendererOptions extends ChartStoreOptions {
  /** A folder for renders and pulled charts. */
  readonly cache: string;
  /** Wins over each cluster's own. With neither, Helm assumes the version that it was built for. */
  readonly kubernetesVersion?: string;
  /** For objects that are printed or compared: random data is made stable, and no chart gets a Secret's values. */
  readonly forDisplay?: boolean;
  /** Called as each release is done. */
  readonly onRelease?: () => void;
}

/**
 * Runs a function with a renderer, whose cache is temporary unless one is named. Throws a `ConfigError` for a bad
 * option.
 */
export async function withRenderer<T>(
  options: Partial<RendererOptions>,
  work: (renderer: Renderer) => Promise<T>,
): Promise<T> {
  const { charts, kubernetesVersion } = options;
  if (charts !== undefined && !statSync(charts, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ConfigError([{ severity: 'error', source: charts, message: 'is not a folder of charts' }]);
  }
  if (kubernetesVersion !== undefined && !/^v?1\.\d+(\.\d+([-+].*)?)?$/.test(kubernetesVersion)) {
    const message = `"${kubernetesVersion}" is not a Kubernetes version`;
    throw new ConfigError([{ severity: 'error', message, fix: 'write it as 1.34 or 1.34.3' }]);
  }
  const cache = options.cache ?? mkdtempSync(join(tmpdir(), 'flotilla-render-'));
  try {
    return await work(new Renderer({ ...options, cache }));
  } finally {
    if (options.cache === undefined) rmSync(cache, { recursive: true, force: true });
  }
}

/** Turns a cluster's tree into every object that Flux and Helm would put on the cluster. */
export class Renderer {
  readonly cache: ContentCache;
  readonly helm: Helm;
  readonly store: ChartStore;

  constructor(private readonly options: RendererOptions) {
    this.cache = new ContentCache(options.cache);
    this.helm = new Helm(this.cache);
    this.store = new ChartStore(this.cache, options);
  }

  /** With `wanted`, the only releases are those that pass it, and those that they wait for, whose CRDs a chart may ask about. */
  async render(tree: ClusterTree, wanted: (release: Installed) => boolean = () => true): Promise<RenderedCluster> {
    const manifests = tree.units.flatMap(manifestsOf);
    const declared = manifests.filter(({ object }) => apiOf(object) === HELM_RELEASE);
    const started = new Map<Installed, Promise<RenderedRelease>>();
    const start = (entry: Installed, waiting: readonly Installed[]): Promise<RenderedRelease> => {
      const known = started.get(entry);
      if (known) return known;
      const earlier = declared
        .filter((other) => other !== entry && !waiting.includes(other) && waitsFor(entry, other))
        .map((other) => start(other, [...waiting, entry]));
      const release = Promise.all(earlier)
        .then((before) => this.renderRelease(entry, before, manifests, tree))
        .finally(this.options.onRelease);
      started.set(entry, release);
      return release;
    };
    for (const entry of declared.filter(wanted)) start(entry, []);
    const releases = await Promise.all(declared.flatMap((entry) => started.get(entry) ?? []));
    const objects = [...manifests, ...releases.flatMap((release) => release.objects)];
    settleNamespaces(objects);
    return { tree, kubernetesVersion: this.kubernetesVersionOf(tree), releases, objects };
  }

  private kubernetesVersionOf({ inventory }: ClusterTree): string | undefined {
    return this.options.kubernetesVersion ?? inventory.kubernetesVersion;
  }

  private async renderRelease(
    entry: Installed,
    before: readonly RenderedRelease[],
    manifests: readonly Installed[],
    tree: ClusterTree,
  ): Promise<RenderedRelease> {
    const { object, unit, file } = entry;
    const destination = destinationOf(object) || entry.destination;
    const after = new Set(before.flatMap((other) => [other, ...other.after]));
    const source = chartSourceOf(object, tree);
    const { values, unseen } = valuesOf(object, tree, !this.options.forDisplay);
    const objects: Installed[] = [];
    const facts = { ...namesOf(object), entry, destination, after, source, values, unseen, objects };
    const stopped = (outcome: Outcome): RenderedRelease => ({ ...facts, outcome });

    const chart = await this.chartOf(source, tree, lockedDigest(object, unit, tree));
    if (!(chart instanceof LocalChart)) return stopped(chart);
    const present = [
      ...manifests.filter((other) => other.unit === unit || unit.after.has(other.unit.name)),
      ...[...after].flatMap((other) => other.objects),
    ];
    const request: RenderRequest = {
      chart,
      releaseName: facts.releaseName,
      namespace: facts.namespace,
      values,
      valuesFiles: listAt(object, 'spec', 'chart', 'spec', 'valuesFiles').map(String),
      apiVersions: capabilities(present, destination, chart),
      kubernetesVersion: this.kubernetesVersionOf(tree),
      skipSchemaValidation: valueAt(object, 'spec', 'install', 'disableSchemaValidation') === true,
    };
    const render = await (this.options.forDisplay ? this.helm.stableTemplate(request) : this.helm.template(request));
    if (render instanceof ProgramError) {
      const reason = `chart ${source.name} does not render`;
      if (unseen.length === 0) return stopped({ type: 'failed', reason: `${reason}: ${render.message}` });
      return stopped({ type: 'unchecked', reason: `${reason} without ${unseen.join(' and ')}: ${render.message}` });
    }
    if (this.options.offline && listAt(object, 'spec', 'postRenderers').some(fetchesResources)) {
      return stopped({ type: 'unchecked', reason: 'its kustomization has a remote resource, which is not at hand' });
    }
    const [passed, spared] = postRendersHooks(object)
      ? [[...render.templates, ...render.hooks], []]
      : [render.templates, render.hooks];
    const patched = await orRefusal(postRender(passed, listAt(object, 'spec', 'postRenderers'), this.cache));
    if (patched instanceof ProgramError) {
      return stopped({ type: 'failed', reason: `a post-renderer fails: ${patched.message}` });
    }
    const release = stopped({ type: 'rendered', request, idlePatches: patched.idle });
    const steps = {
      crds: stringAt(object, 'spec', 'install', 'crds') === 'Skip' ? [] : render.crds,
      template: patched.objects.filter((made) => !isHook(made)),
      hook:
        valueAt(object, 'spec', 'install', 'disableHooks') === true
          ? []
          : [...spared, ...patched.objects.filter(isHook)],
    };
    for (const step of ['crds', 'template', 'hook'] as const) {
      objects.push(...steps[step].map((made) => ({ object: made, unit, file, destination, step, release })));
    }
    return release;
  }

  /** Puts files of a tree in git on disk, for Helm. */
  private checkOut(contents: FileSet): Promise<string> {
    return this.cache.folder(['checkout', digestOf(contents)], async (folder) => {
      for (const [path, content] of contents) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), content);
      }
    });
  }

  private async chartOf(
    source: ChartSource,
    { files }: ClusterTree,
    digest: string | undefined,
  ): Promise<LocalChart | Outcome> {
    switch (source.type) {
      case 'missing':
        return { type: 'failed', reason: `its source, ${source.name}, is not in the tree` };
      case 'unsupported':
        return { type: 'unchecked', reason: `a chart cannot be taken from a ${source.name}` };
      case 'tree': {
        const path = resolve(files.tree.root ?? (await this.checkOut(files.contents(source.path))), source.path);
        if (existsSync(path)) return treeChart(path, this.store, this.cache);
        return { type: 'failed', reason: `its chart, charts/${source.name}, is not in the tree` };
      }
      default:
        return this.store.get(source, digest);
    }
  }
}

function manifestsOf(unit: TreeUnit): Installed[] {
  const destination = destinationOf(unit.kustomization.object);
  return unit.objects.map(({ object, file }) => ({ object, file, unit, destination, step: 'manifest' }));
}

function lockedDigest({ metadata }: KubernetesObject, unit: TreeUnit, { inventory }: ClusterTree): string | undefined {
  const named = inventory.releases.filter((one) => one.unit === unit.name && one.name === metadata.name);
  return (named.find((one) => one.namespace === metadata.namespace) ?? named[0])?.digest;
}

function destinationOf(object: KubernetesObject): string {
  const name = stringAt(object, 'spec', 'kubeConfig', 'secretRef', 'name');
  if (name === undefined) return stringAt(object, 'spec', 'kubeConfig', 'configMapRef', 'name') ?? '';
  // One Secret may hold the kubeconfigs of several clusters.
  return `${name}/${stringAt(object, 'spec', 'kubeConfig', 'secretRef', 'key') ?? 'value'}`;
}

function waitsFor({ object, unit }: Installed, other: Installed): boolean {
  const { name, namespace } = other.object.metadata;
  return (
    unit.after.has(other.unit.name) ||
    listAt(object, 'spec', 'dependsOn').some(
      (entry) =>
        stringAt(entry, 'name') === name && (stringAt(entry, 'namespace') ?? object.metadata.namespace) === namespace,
    )
  );
}

function namesOf(object: KubernetesObject): { name: string; releaseName: string; namespace: string } {
  const { releaseName, targetNamespace } = helmNamesOf(object);
  return { name: object.metadata.name, releaseName, namespace: targetNamespace };
}

/** Only the APIs that the chart asks about, so that clusters which differ elsewhere share the render. */
function capabilities(present: readonly Installed[], destination: string, chart: LocalChart): string[] {
  const apis = present.flatMap(({ object, destination: where }) => {
    if (where !== destination || !isCrd(object)) return [];
    const [group = '', kind] = definedApi(object).split('/');
    if (!chart.asksAbout(group)) return [];
    return servedVersions(object).flatMap((version) => [`${group}/${version}`, `${group}/${version}/${kind}`]);
  });
  return [...new Set(apis)].sort();
}

/** Gives each object the namespace that the API server would: its release's when it names none, none when it cannot have one. */
function settleNamespaces(objects: readonly Installed[]): void {
  const clusterScoped = new Set(
    objects.flatMap(({ object }) =>
      isCrd(object) && stringAt(object, 'spec', 'scope') === 'Cluster' ? [definedApi(object)] : [],
    ),
  );
  for (const entry of objects) {
    const { object, release } = entry;
    const api = apiOf(object);
    const written = object.metadata.namespace;
    const namespace = isBuiltInClusterScoped(api) || clusterScoped.has(api) ? undefined : written || release?.namespace;
    if (namespace !== written) entry.object = inNamespace(object, namespace);
  }
}

const inNamespace = remembering((object: KubernetesObject, namespace: string | undefined): KubernetesObject => {
  const { namespace: _, ...metadata } = object.metadata;
  return { ...object, metadata: namespace ? { ...metadata, namespace } : metadata } as KubernetesObject;
});
