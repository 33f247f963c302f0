import { distance } from 'fastest-levenshtein';
import { mapAt } from '../../../lib/base/json';
import { LocalChart } from '../../../lib/review/chart-files';
import { ChartKeys, type Suspect } from '../../../lib/review/chart-keys';
import { findInFolder } from '../../../lib/review/chart-store';
import type { SynthesizedCluster } from '../../../lib/testing';
import { dataPath } from './needs';

/** The charts that the data folder has no outline of. Their keys are checked only where the whole chart is at hand. */
const NO_OUTLINE = [
  'aws-ebs-csi-driver',
  'aws-load-balancer-controller',
  'aws-node-termination-handler',
  'cluster-autoscaler',
  'external-dns',
  'external-secrets',
  'gateway-helm',
  'headlamp',
  'kubernetes-ingress',
  'metallb',
];
const NO_OUTLINE_AT = [
  'ceph-csi-drivers-1.0.4',
  'grafana-12.11.1',
  'rook-ceph-v1.20.6',
  'rook-ceph-cluster-v1.20.6',
  'thanos-1.24.1',
];

export function lacksOutline({ name, version }: { name: string; version?: string }): boolean {
  return NO_OUTLINE.includes(name) || NO_OUTLINE_AT.includes(`${name}-${version}`);
}

/** Grafana's own settings, which a subchart's templates take whole. An outline has none of a subchart's templates. */
const FREE_FORM = 'grafana.ini';

const known = new Map<string, ChartKeys>();

/** The data folder's outline of a chart: Chart.yaml, values, schema and the paths that its templates read. */
export function outlinePath(name: string, version = '*'): string | undefined {
  return findInFolder(dataPath('upstream/charts'), { name, version });
}

/**
 * The value keys of our own releases that the chart's outline does not account for. Without templates, a key below a map
 * that a template takes whole is suspect only when it is nearly one of the chart's.
 */
export function unknownValueKeys(cluster: SynthesizedCluster): string[] {
  const releases = cluster.model.units.filter(({ info }) => !info.foreign).flatMap(({ entries }) => entries);
  return releases.flatMap(({ object, release }) => {
    if (!release) return [];
    const { chart, version } = mapAt(object, 'spec', 'chart', 'spec') as any;
    if (lacksOutline({ name: chart, version })) return [];
    const path = outlinePath(chart, version);
    if (!path) return [`${object.metadata.name}: the data folder has no outline of ${chart}-${version}`];
    const keys = known.get(path) ?? new ChartKeys(new LocalChart(path).files);
    known.set(path, keys);
    return keys
      .suspects(mapAt(object, 'spec', 'values'))
      .filter(({ path }) => !path.slice(0, -1).includes(FREE_FORM))
      .filter((suspect) => !suspect.mentioned && (!suspect.belowWholeMap || looksLikeSlip(suspect)))
      .map((suspect) => `${object.metadata.name}: ${suspect.path.join('.')}`);
  });
}

function looksLikeSlip({ path, siblings }: Suspect): boolean {
  const key = path.at(-1) ?? '';
  return siblings.some((sibling) => distance(key, sibling) <= Math.min(2, key.length / 5));
}
