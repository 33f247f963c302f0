import type { Construct } from 'constructs';
import { addMonitors, type ChartPart, type JsonObject } from '../../addon';
import { type LoopbackMetrics, metricsProxy, proxiedScrape } from '../metrics-proxy';

const namespace = 'kube-system';

/** The name is that of the chart's job, so that its dashboard finds the series. */
const KUBE_PROXY: LoopbackMetrics = {
  name: 'kube-proxy',
  namespace,
  podLabels: { 'k8s-app': 'kube-proxy' },
  port: 10249,
};

/** The chart's own scrape, which calls the node's address. */
export const DIRECT_SCRAPE: ChartPart = { objects: /^Service(Monitor)? .*-kube-proxy$/ };

export const NO_DIRECT_SCRAPE: JsonObject = {
  kubeProxy: { service: { enabled: false }, serviceMonitor: { enabled: false } },
};

export function addKubeProxyMonitors(scope: Construct): void {
  addMonitors(scope, 'kube-proxy', { namespace, scrapes: [proxiedScrape(KUBE_PROXY)] })?.add(
    ...metricsProxy(scope, 'kube-proxy-metrics', namespace, [KUBE_PROXY]),
  );
}
