import { join, posix } from 'node:path';
import {
  CopyFilter,
  definedApi,
  displayPath,
  helmIgnores,
  type LocalChart,
  listAt,
  parseYaml,
  type Reporter,
  reportLeftOut,
  SILENT,
  stringAt,
  toYaml,
  unpack,
  withLocalDependencies,
} from '../addon';
import { KUSTOMIZATION_FILES } from '../patches/kustomize';
import { type BundleFolder, FLEET_FILES } from './folder';
import { Kustomization } from './kustomization';
import { MANIFEST_FILE } from './raw-manifests';

const RENDERED = /^(Chart\.yaml$|values\.yaml$|(templates|crds|charts)\/)/;

/** A chart folder or archive of the user's, to be copied under a name; `undefined` after reporting why not. */
export function readBundleChart(
  bundle: BundleFolder,
  path: string,
  name: string,
  valuesFiles: readonly string[],
  report: Reporter,
): LocalChart | undefined {
  if (/\.(tgz|tar\.gz)$/.test(path)) {
    const content = bundle.bytes(path, report);
    return content && packedChart(name, content);
  }
  const files = withLocalDependencies(path, (folder) => readFolder(bundle, folder, valuesFiles, report), report);
  return files && { name, files };
}

function readFolder(
  bundle: BundleFolder,
  path: string,
  valuesFiles: readonly string[],
  report: Reporter,
): LocalChart['files'] | undefined {
  const prefix = posix.join(path, '/').replace(/^\.?\//, '');
  const inBundle = bundle.files.has(`${prefix}Chart.yaml`);
  const folder = inBundle ? bundle : bundle.below(path, report);
  if (!folder) return undefined;
  const start = inBundle ? prefix : '';
  if (!folder.files.has(`${start}Chart.yaml`)) {
    report.error(`${displayPath(folder.path)} holds no Chart.yaml`);
    return undefined;
  }
  const rules = `${start}.helmignore`;
  const ignores = helmIgnores((folder.has(rules) && folder.bytes(rules, report)?.toString()) || '');
  const root = join(folder.path, start);
  const dependencies = CopyFilter.of(root).below('charts');
  const isIgnored = (file: string): boolean => {
    const steps = file.split('/');
    const needed = steps[0] === 'charts' && dependencies.needs(steps[1] ?? '') ? 2 : 0;
    return steps.some((_, at) => at >= needed && ignores(steps.slice(0, at + 1).join('/'), at < steps.length - 1));
  };
  const own = [...folder.files].filter((one) => one.startsWith(start));
  reportLeftOut(root, own.map((file) => file.slice(start.length)).filter(isIgnored), 'its .helmignore lists', report);
  const foreign = new Set(inBundle ? [...valuesFiles.map((file) => posix.normalize(file)), ...kustomized(folder)] : []);
  const files = new Map<string, Uint8Array>();
  for (const file of own) {
    const inChart = file.slice(start.length);
    const isRendered = RENDERED.test(inChart);
    if (isIgnored(inChart) || (!isRendered && (foreign.has(file) || FLEET_FILES.includes(inChart)))) continue;
    const content = folder.bytes(file, report);
    if (content && !isRendered && MANIFEST_FILE.test(file) && holdsSecret(content.toString(), file)) {
      folder
        .reporterOf(file, report)
        .warn('holds a Secret, so it is not copied with the chart', 'list it in .fleetignore');
    } else if (content) {
      files.set(inChart, content);
    }
  }
  return files;
}

export function packedChart(name: string, content: Uint8Array): LocalChart {
  return { name, files: new Map([['chart.tgz', content]]), archive: 'chart.tgz' };
}

/** A file that does not parse may be a Secret with a typo. */
export function holdsSecret(text: string, file: string): boolean {
  if (!/\bkind["']?\s*:\s*["']?Secret(List)?\b/.test(text)) return false;
  const objects = parseYaml(text, file, SILENT)?.flatMap(({ value }) => [value, ...listAt(value, 'items')]);
  return objects?.some((object) => /^Secret(List)?$/.test(stringAt(object, 'kind') ?? '')) ?? true;
}

/** The files of every kustomization in a folder. Their Secrets must not reach the tree as part of a chart. */
export function kustomized(folder: BundleFolder): string[] {
  return [...folder.files]
    .filter((file) => KUSTOMIZATION_FILES.includes(posix.basename(file)))
    .flatMap((file) => [...Kustomization.filesOf(folder, file)]);
}

/** The chart that Fleet makes of a raw bundle's `templates/`. */
export function chartOfTemplates(name: string, bundle: string, templates: LocalChart['files']): LocalChart {
  const description = toYaml({ apiVersion: 'v2', name: bundle, version: '0.0.0' });
  return { name, files: new Map<string, string | Uint8Array>([['Chart.yaml', description], ...templates]) };
}

/** The APIs, as `group/Kind`, of the CRDs in a chart's `crds/` folder. */
export function apisOf({ files, archive }: LocalChart): string[] {
  return [...(archive ? unpack(Buffer.from(files.get(archive) ?? '')) : files)]
    .filter(([path]) => path.startsWith('crds/') && MANIFEST_FILE.test(path))
    .flatMap(([path, content]) => parseYaml(content.toString(), path, SILENT) ?? [])
    .filter(({ value }) => stringAt(value, 'kind') === 'CustomResourceDefinition')
    .map(({ value }) => definedApi(value));
}
