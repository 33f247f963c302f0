import type { KubernetesObject, StringMap } from '../kernel/kubernetes';

/** One graph. */
export interface Panel {
  readonly title: string;
  readonly expr: string;
  /** Grafana's name for it. */
  readonly unit?: 'reqps' | 's' | 'bytes' | 'Bps' | 'percentunit';
}

export interface Dashboard {
  readonly title: string;
  readonly panels: readonly Panel[];
}

const [WIDTH, HEIGHT] = [12, 8];

/** The ConfigMap from which Grafana's sidecar loads a dashboard. Its graphs read the default data source. */
export function dashboardObject(
  name: string,
  namespace: string,
  labels: StringMap,
  dashboard: Dashboard,
): KubernetesObject {
  const text = JSON.stringify(modelOf(name, dashboard));
  // The sidecar puts the files of every namespace into one folder.
  const data = { [`flotilla-${name}.json`]: text };
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `flotilla-${name}-dashboard`, namespace, labels },
    data,
  };
}

function modelOf(name: string, { title, panels }: Dashboard): object {
  return {
    uid: `flotilla-${name}`,
    title,
    tags: ['flotilla'],
    schemaVersion: 39,
    time: { from: 'now-6h', to: 'now' },
    panels: panels.map((panel, index) => ({
      id: index + 1,
      type: 'timeseries',
      title: panel.title,
      gridPos: { x: (index % 2) * WIDTH, y: Math.floor(index / 2) * HEIGHT, w: WIDTH, h: HEIGHT },
      fieldConfig: { defaults: { unit: panel.unit ?? 'short' }, overrides: [] },
      targets: [{ refId: 'A', expr: panel.expr }],
    })),
  };
}

/** The query for a counter's rate, summed by some labels. */
export function rateOf(counter: string, by: string): string {
  return `sum by (${by}) (rate(${counter}[5m]))`;
}

/** The query for the 99th percentile of a histogram. */
export function slowestOf(histogram: string, by: string): string {
  return `histogram_quantile(0.99, ${rateOf(`${histogram}_bucket`, `${by}, le`)})`;
}
