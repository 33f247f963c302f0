import { join, posix } from 'node:path';
import type { Construct } from 'constructs';
import {
  type ChartSource,
  download,
  engineCapabilities,
  type JsonObject,
  type KubernetesObject,
  labelOf,
  type Reporter,
} from '../addon';
import { afterFleet } from './advice';
import { isRemote, remoteChart } from './chart-address';
import { splitKustomization } from './chart-kustomization';
import { type BundleFolder, FLEET_FILES } from './folder';
import { Kustomization } from './kustomization';
import { apisOf, chartOfTemplates, kustomized, packedChart, readBundleChart } from './local-chart';
import type { ResolvedOptions } from './merge-options';
import { ownKustomization } from './own-kustomization';
import type { BundleConfig } from './props';
import { MANIFEST_FILE, readRawManifests } from './raw-manifests';
import type { Remember } from './remember';
import { customizationsOf } from './targeting';

/** One bundle on one cluster. */
export interface BundleJob {
  readonly name: string;
  readonly config: BundleConfig;
  readonly resolved: ResolvedOptions;
  readonly folder: BundleFolder;
  readonly remember: Remember;
  readonly scope: Construct;
  /** At the bundle as a whole. */
  readonly report: Reporter;
}

/** What a bundle installs. */
export interface Content {
  readonly chart?: ChartSource;
  /** The APIs that the chart is known to bring. */
  readonly provides?: readonly string[];
  readonly postRenderers?: readonly JsonObject[];
  readonly objects: readonly KubernetesObject[];
}

/** Decides a bundle's style as Fleet does, and reads it; `undefined` after reporting why it cannot be read. */
export function contentOf(job: BundleJob): Content | undefined {
  const { resolved, folder, remember, config } = job;
  const { helm = {}, yaml: { overlays = [] } = {}, kustomize: { dir = '' } = {} } = resolved.options;
  const hasChart = Boolean(helm.chart || helm.repo) || folder.files.has('Chart.yaml');
  const file = posix.join('.', dir, 'kustomization.yaml');
  const hasKustomization = folder.files.has(file);
  if (dir && !hasKustomization) {
    resolved
      .at('kustomize', 'dir')
      .warn(`has no effect: the bundle has no file ${file}`, afterFleet("write it from the bundle's folder"));
  }
  if (!hasChart && !hasKustomization) return rawContent(job, overlays);
  if (overlays.length > 0) {
    const style = hasChart ? 'a chart' : 'a kustomization';
    resolved.at('yaml', 'overlays').warn(`has no effect beside ${style}`, afterFleet('use kustomize.dir'));
  }
  const release = hasChart ? chartOf(job) : {};
  const rest = hasKustomization
    ? remember(['kustomize', file, hasChart, config.commitSecrets], job.report, (report) =>
        kustomizedContent(job, file, hasChart, report),
      )
    : { objects: [] };
  return release && rest && { ...release, ...rest };
}

function kustomizedContent(job: BundleJob, file: string, hasChart: boolean, report: Reporter): Content | undefined {
  const { scope, name, folder, config } = job;
  const kustomization = Kustomization.read(folder, file, report);
  if (!kustomization) return undefined;
  const own = engineCapabilities(scope)?.runsBundles && ownKustomization(kustomization, hasChart, config.commitSecrets);
  // Fleet too runs a kustomization over a chart, which for a bundle that has none is empty.
  if (own)
    return {
      objects: [],
      postRenderers: [{ kustomization: own }],
      ...(hasChart ? {} : { chart: chartOfTemplates(labelOf('bundle', name), name, new Map()) }),
    };
  if (!kustomization.resolveRemotes((url, at) => download(scope, { kind: 'resource', url }, at))) return undefined;
  if (hasChart) return splitKustomization(kustomization, config.commitSecrets);
  const objects = kustomization.build();
  return objects && { objects };
}

/** The files in which encrypted objects may be found. */
export function manifestPaths({ files, path }: BundleFolder): string[] {
  return [...files].filter((file) => MANIFEST_FILE.test(file)).map((file) => join(path, file));
}

function rawContent({ name, folder, resolved, remember }: BundleJob, overlays: readonly string[]): Content {
  const at = overlays.length > 0 ? resolved.at('yaml', 'overlays') : resolved.at();
  return remember(['raw', overlays], at, (report) => {
    const { objects, templates } = readRawManifests(folder, overlays, report);
    return {
      objects,
      chart: templates.size > 0 ? chartOfTemplates(labelOf('bundle', name), name, templates) : undefined,
    };
  });
}

function chartOf(job: BundleJob): Omit<Content, 'objects'> | undefined {
  const { name, config, resolved, folder, remember } = job;
  const { chart: path = '', repo, version } = resolved.options.helm ?? {};
  if (isRemote(resolved) && (repo || !folder.has(path))) {
    remember('unused', job.report, (report) => warnOfUnusedManifests(folder, report));
    const chart = remoteChart(resolved, engineCapabilities(job.scope)?.runsBundles ?? false);
    if (!chart || !('kind' in chart)) return chart && { chart };
    return remember(['download', chart], resolved.at('helm', 'chart'), (report) => {
      const content = download(job.scope, chart, report);
      const local = content && packedChart(labelOf('bundle', name), content);
      return local && { chart: local, provides: apisOf(local) };
    });
  }
  if (version) resolved.at('helm', 'version').warn('has no effect on a local chart', 'remove it');
  const layers = [config, ...customizationsOf(config).map(({ target }) => target)];
  const valuesFiles = layers.flatMap((options) => options.helm?.valuesFiles ?? []);
  return remember(['chart', path, valuesFiles], resolved.at('helm', 'chart'), (report) => {
    if (posix.join('.', path, '.') !== '.') warnOfUnusedManifests(folder, report);
    const chart = readBundleChart(folder, path || '.', labelOf('bundle', name), valuesFiles, report);
    return chart && { chart, provides: apisOf(chart) };
  });
}

/** Fleet drops these in silence. */
function warnOfUnusedManifests(folder: BundleFolder, report: Reporter): void {
  const used = new Set(kustomized(folder));
  const others = [...folder.files]
    .filter((file) => file.includes('/') && [...FLEET_FILES, 'Chart.yaml'].includes(posix.basename(file)))
    .map((file) => `${posix.dirname(file)}/`);
  for (const file of folder.files) {
    if (!MANIFEST_FILE.test(file) || used.has(file) || ['overlays/', ...others].some((one) => file.startsWith(one)))
      continue;
    const text = folder.bytes(file, report)?.toString() ?? '';
    if (!/^kind:/m.test(text) || !/^apiVersion:/m.test(text)) continue;
    const fix = afterFleet('list it in a kustomization.yaml, or move it into a bundle of its own');
    folder.reporterOf(file, report).warn('is left out: beside a chart, no loose manifest is installed', fix);
  }
}
