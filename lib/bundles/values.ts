import { join } from 'node:path';
import {
  deepMerge,
  engineCapabilities,
  type FieldPath,
  guardValuesFile,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  mapAt,
  type Reporter,
  type StringMap,
  stringAt,
  valueAt,
} from '../addon';
import { RANCHER_WORKSPACE } from '../rancher/names';
import { afterFleet } from './advice';
import type { BundleJob } from './content';
import type { OptionLayer } from './merge-options';
import type { BundleCluster } from './props';

const LABEL_PREFIX = 'global.fleet.clusterLabels.';

interface ValuesLayer {
  readonly values: JsonObject;
  readonly report: Reporter;
}

type ReportAt = (path: FieldPath) => Reporter;

export interface BundleValues {
  readonly values: JsonObject;
  /** The `helm` options that have Rancher Fleet fill the templates in, where we cannot. */
  readonly leftToFleet?: JsonObject;
}

/** A bundle's chart values for one cluster: all but those of `valuesFrom`, which only the cluster has. */
export function valuesOf(job: BundleJob, cluster: BundleCluster): BundleValues {
  const { resolved } = job;
  const groups = resolved.layers.map((layer) => valuesLayersOf(layer, job));
  const layers = groups.flat();
  // Fleet's order, which shows where one layer has a null or a list for another's map.
  const [root, ...customizations] = groups.map((group) => deepMerge(...group.map(({ values }) => values)));
  const reportAt: ReportAt = (path) =>
    layers.findLast(({ values }) => valueAt(values, ...path) !== undefined)?.report.at(...path) ?? resolved.at('helm');
  const labels = visible(cluster.labels, /^(fleet|management)\.cattle\.io\//);
  const merged = withLabels(deepMerge(root, deepMerge(...customizations)), [], labels, reportAt) as JsonObject;
  const { disablePreProcess, templateValues = {} } = resolved.options.helm ?? {};
  const templates = Object.entries(templateValues);
  if (disablePreProcess && templates.length > 0) {
    resolved.at('helm', 'templateValues').warn('has no effect with disablePreProcess', afterFleet('remove either'));
  }
  const hasActions = !disablePreProcess && hasTemplate(merged);
  if (disablePreProcess || (!hasActions && templates.length === 0)) return { values: merged };

  // Most bundles have no template, and need not wait for the engine to load.
  const { needsFleet, renderValues, renderText } =
    require('./template/render-values') as typeof import('./template/render-values');
  if (engineCapabilities(job.scope)?.runsBundles && needsFleet(merged, Object.values(templateValues))) {
    job.report.advise(
      `bundle ${job.name} calls a template function that only Rancher Fleet has, so Fleet fills its values in`,
      'render, verify and diff see the templates, and not what they give',
    );
    const texts = templates.length > 0 ? templateValues : undefined;
    return { values: merged, leftToFleet: { disablePreProcess: false, templateValues: texts } };
  }
  const context = {
    ClusterName: cluster.name,
    ClusterNamespace: cluster.namespace ?? RANCHER_WORKSPACE,
    ClusterLabels: labels,
    ClusterAnnotations: visible(cluster.annotations ?? {}),
    ClusterValues: cluster.templateValues ?? {},
  };
  const values = {
    ...(hasActions ? renderValues(merged, context, reportAt) : merged),
    ...Object.fromEntries(
      templates.map(([key, text]) => [key, renderText(text, context, resolved.at('helm', 'templateValues', key))]),
    ),
  };
  return { values };
}

function valuesLayersOf(layer: OptionLayer, { resolved, folder, remember, scope }: BundleJob): ValuesLayer[] {
  const { values = {}, valuesFiles = [], chart, repo } = layer.options.helm ?? {};
  const inline = { values, report: layer.report.at('helm', 'values') };
  const at = layer.report.at('helm', 'valuesFiles');
  if (layer === resolved.layers[0] && !chart && !repo && valuesFiles.length > 0) {
    at.warn(
      'has no effect: Fleet reads these files only where chart or repo is set',
      afterFleet('for a chart in this folder, set chart to "."'),
    );
    return [inline];
  }
  const files = valuesFiles.flatMap((file, index) => {
    const [document] = remember(['values', file], at.at(index), (report) => folder.documents(file, report)) ?? [];
    if (!document) return [];
    const report = at.locatedBy(document.locator());
    if (!isJsonObject(document.value)) report.error('must hold a map of values');
    else if (stringAt(document.value, 'sops', 'mac'))
      report.error('is encrypted with SOPS', 'put it into a Secret, and use valuesFrom');
    else
      return [
        {
          values: remember(['guarded', file], report, () =>
            guardValuesFile(scope, join(folder.path, file), mapAt(document.value)),
          ),
          report,
        },
      ];
    return [];
  });
  return [inline, ...files];
}

/** Fleet hides its own and kubectl's keys from templates. */
function visible(map: StringMap, kept?: RegExp): StringMap {
  const isHidden = (key: string): boolean => /^kubectl\.kubernetes\.io\/|cattle\.io\//.test(key) && !kept?.test(key);
  return Object.fromEntries(Object.entries(map).filter(([key]) => !isHidden(key)));
}

function withLabels(value: JsonValue, path: FieldPath, labels: StringMap, reportAt: ReportAt): JsonValue {
  const below = (item: JsonValue, step: string | number): JsonValue =>
    withLabels(item, [...path, step], labels, reportAt);
  if (Array.isArray(value)) return value.map(below);
  if (isJsonObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && below(item, key)]));
  }
  if (typeof value !== 'string' || !value.startsWith(LABEL_PREFIX)) return value;
  const key = value.slice(LABEL_PREFIX.length);
  if (path.some((step, at) => typeof step === 'number' && typeof path[at + 1] !== 'string')) {
    reportAt(path).warn(
      'is left as it is: Fleet replaces no item of a list',
      `write \${ index .ClusterLabels "${key}" }`,
    );
    return value;
  }
  const label = stringAt(labels, key);
  if (label === undefined) reportAt(path).warn(`is empty, since the cluster has no label ${key}`);
  return label ?? '';
}

/** Fleet fills in templates in keys as well as in values. */
function hasTemplate(value: unknown): boolean {
  if (typeof value === 'string') return value.includes('${');
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(hasTemplate);
}
