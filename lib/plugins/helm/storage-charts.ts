import type { ChartSource } from '../../addon';

/** The names of the charts that are taken to bring a StorageClass. docs/plugins/helm.md lists the same. */
const STORAGE_CHARTS: readonly RegExp[] = [
  /^longhorn$/,
  /^openebs$/,
  /^rook-ceph(-cluster)?$/,
  /^topolvm$/,
  /csi/,
  /provisioner$/,
];

export function isStorageChart(chart: ChartSource): boolean {
  return 'name' in chart && STORAGE_CHARTS.some((name) => name.test(chart.name));
}
