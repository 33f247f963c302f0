import type { Construct } from 'constructs';
import type { KubernetesObject, StringMap } from '../kernel/kubernetes';
import { servicesOf } from './services';

/** One graph. */
export interface Panel {
  readonly title: string;
  readonly expr: string;
  /** Grafana's name for it. */
  readonly unit?: 'reqps' | 's' | 'bytes' | 'Bps' | 'percentunit';
}

export interface Dashboard {
  readonly title: string;
  /**
   * Grafana's folder for it.
   * @default - the top level
   */
  readonly folder?: string;
  readonly panels: readonly Panel[];
}

/** On a dashboard's ConfigMap, it names Grafana's folder. */
export const FOLDER_ANNOTATION = 'grafana-folder';

/** The metadata by which Grafana finds and files a chart's own dashboards. */
export interface DashboardMetadata {
  readonly labels: StringMap;
  readonly annotations: StringMap;
}

/** Absent on a cluster with no Grafana to load them. */
export function dashboardMetadata(scope: Construct, folder: string): DashboardMetadata | undefined {
  const labels = servicesOf(scope).metrics?.dashboardLabels;
  return labels && { labels, annotations: { [FOLDER_ANNOTATION]: folder } };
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
  const annotations = dashboard.folder === undefined ? undefined : { [FOLDER_ANNOTATION]: dashboard.folder };
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `flotilla-${name}-dashboard`, namespace, labels, annotations },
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

/** The query for the share of a counter's rate that some of its series have. */
export function shareOf(part: string, whole: string, by: string): string {
  return `${rateOf(part, by)} / ${rateOf(whole, by)}`;
}

/** The graphs of the CPU, memory and restarts of the pods whose names match an expression. */
export function podPanels(namespace: string, pods: string): Panel[] {
  const picked = `{namespace="${namespace}",pod=~"${pods}",container!=""}`;
  return [
    { title: 'CPU cores', expr: rateOf(`container_cpu_usage_seconds_total${picked}`, 'pod') },
    { title: 'Memory', expr: `sum by (pod) (container_memory_working_set_bytes${picked})`, unit: 'bytes' },
    {
      title: 'Restarts in an hour',
      expr: `sum by (pod) (increase(kube_pod_container_status_restarts_total${picked}[1h]))`,
    },
  ];
}
