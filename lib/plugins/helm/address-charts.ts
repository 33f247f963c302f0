import type { ChartSource } from '../../addon';

/** The charts that are taken to give addresses to Services of the type LoadBalancer. docs/plugins/helm.md lists the same. */
const ADDRESS_CHARTS = ['aws-load-balancer-controller', 'kube-vip', 'kube-vip-cloud-provider', 'metallb', 'purelb'];

export function isAddressChart(chart: ChartSource): boolean {
  return 'name' in chart && ADDRESS_CHARTS.includes(chart.name);
}
