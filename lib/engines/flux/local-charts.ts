import { isDeepStrictEqual } from 'node:util';
import { SILENT } from '../../base/diagnostics';
import { deepMerge, isJsonObject, type JsonObject, mapAt, settle, stringAt } from '../../base/json';
import { withValue } from '../../base/with-value';
import { parseYaml } from '../../base/yaml/reader';
import { toYaml } from '../../base/yaml/writer';
import { digestOf } from '../../kernel/file-digest';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterModel, FileSet } from '../../kernel/model';
import { CHART_STAMP as STAMP } from '../chart-stamp';

const VERSION = ['spec', 'chart', 'spec', 'version'];

interface StampedChart {
  readonly digest: string;
  readonly files: FileSet;
}

/**
 * Has Flux upgrade a release exactly when its chart in the tree changes, with nothing that a template can see.
 *
 * Flux's own way puts the commit into the chart's version, so every commit upgrades. Instead the chart's digest goes
 * into `chart.spec.version`, which a git source ignores but which has the chart packed anew, and into the name of a
 * value, which has the release upgraded. That value is `null` over a default of the chart's, so Helm removes it.
 */
export class ChartStamps {
  private readonly known = new Map<FileSet, StampedChart>();

  /** A cluster with its charts stamped, and the releases that take them from the source of that name. */
  on(cluster: ClusterModel, source: string): ClusterModel {
    const { localCharts } = cluster;
    if (localCharts.size === 0) return cluster;
    const units = cluster.units.map((unit) => ({
      ...unit,
      entries: unit.entries.map((entry) => ({ ...entry, object: this.onRelease(entry.object, localCharts, source) })),
    }));
    return {
      ...cluster,
      units,
      localCharts: new Map([...localCharts].map(([name, files]) => [name, this.stamp(files).files])),
    };
  }

  private onRelease(object: KubernetesObject, charts: ReadonlyMap<string, FileSet>, source: string): KubernetesObject {
    const template = apiOf(object) === HELM_RELEASE ? mapAt(object, 'spec', 'chart', 'spec') : {};
    const chart = charts.get(/(?:^|\/)charts\/([^/]+)$/.exec(stringAt(template, 'chart') ?? '')?.[1] ?? '');
    if (!chart || stringAt(template, 'sourceRef', 'name') !== source) return object;
    const { digest } = this.stamp(chart);
    const spec = { chart: { spec: { version: `0.0.0+${STAMP}${digest}` } }, values: { [STAMP + digest]: null } };
    return settle(deepMerge(object, { spec })) as KubernetesObject;
  }

  private stamp(chart: FileSet): StampedChart {
    const known = this.known.get(chart);
    if (known) return known;
    const digest = digestOf(chart).slice(0, 12);
    const values = withDefault(Buffer.from(chart.get('values.yaml') ?? '').toString(), STAMP + digest);
    const stamped = { digest, files: new Map([...chart, ['values.yaml', values]]) };
    this.known.set(chart, stamped);
    return stamped;
  }
}

/** A release of a tree as it was before it was stamped. */
export function withoutStamp(object: KubernetesObject): KubernetesObject {
  const key = stampOf(object);
  if (key === undefined) return object;
  const { [key]: _, ...values } = mapAt(object, 'spec', 'values');
  const own = withValue(object, ['spec', 'values'], Object.keys(values).length > 0 ? values : undefined);
  return settle(withValue(own, VERSION, undefined)) as KubernetesObject;
}

function stampOf(object: KubernetesObject): string | undefined {
  const [, metadata] = (stringAt(object, ...VERSION) ?? '').split('+');
  return metadata?.startsWith(STAMP) ? metadata : undefined;
}

/** The file stays as it was written, unless a line at its end would not be a key of its map, as after `{}`. */
function withDefault(text: string, key: string): string {
  const read = (yaml: string): JsonObject | undefined => {
    const documents = parseYaml(yaml, 'values.yaml', SILENT, { yaml11Booleans: true, duplicateKeys: 'allowed' });
    return documents && deepMerge(...documents.map(({ value }) => value).filter(isJsonObject));
  };
  const line = `${key}: true\n`;
  const [values, appended] = [read(text), `${text}${/(^|\n)$/.test(text) ? '' : '\n'}${line}`];
  if (!values || isDeepStrictEqual(read(appended), { ...values, [key]: true })) return appended;
  return (Object.keys(values).length > 0 ? toYaml(values) : '') + line;
}
