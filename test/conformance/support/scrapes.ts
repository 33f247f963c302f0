import { Wiring } from '../../../lib/review/network/connections';
import type { Rendered } from './render';

const has = (labels, wanted) => Object.entries(wanted).every(([key, value]) => labels?.[key] === value);

/** The workloads that each PodMonitor would scrape: those that it selects and that have its port. */
export function scrapedWorkloads(rendered: Rendered): Record<string, string[]> {
  const workloads = [...rendered.all('Deployment'), ...rendered.all('DaemonSet'), ...rendered.all('StatefulSet')];
  return Object.fromEntries(
    rendered.all('PodMonitor').map(({ metadata, spec }) => {
      const scraped = workloads.filter(
        ({ metadata: { namespace }, spec: { template } }) =>
          namespace === metadata.namespace &&
          has(template.metadata.labels, spec.selector.matchLabels) &&
          template.spec.containers.some(({ ports }) =>
            ports?.some(({ name }) => name === spec.podMetricsEndpoints[0].port),
          ),
      );
      return [metadata.name, scraped.map((workload) => workload.metadata.name).sort()];
    }),
  );
}

/** The pods and ports that one monitor of either kind has Prometheus scrape. */
export function scrapedBy(rendered: Rendered, monitor: string): string[] {
  const prometheus: any = {
    object: { apiVersion: 'monitoring.coreos.com/v1', kind: 'Prometheus', metadata: {}, spec: {} },
  };
  return new Wiring([...rendered.cluster.objects, prometheus])
    .connections()
    .filter(({ purpose, cause }) => purpose === 'scrape' && cause.object.metadata.name === monitor)
    .map(({ to, port }: any) => `${to.owner.object.metadata.name}:${port.port}`)
    .sort();
}
