import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, instance, podPanels, rateOf } from '../../addon';

function dashboardIn(namespace: string): Dashboard {
  const own = (metric: string, more = ''): string => `${metric}{job="${namespace}/thanos"${more}}`;
  const queries = ',handler=~"query.*"';
  return {
    title: 'Metrics: Thanos',
    folder: 'Thanos',
    panels: [
      {
        title: 'Connected stores',
        expr: `max by (store_type, external_labels) (${own('thanos_store_nodes_grpc_connections')})`,
      },
      { title: 'Queries', expr: rateOf(own('http_requests_total', queries), 'handler, code'), unit: 'reqps' },
      {
        title: 'Query time, 99th percentile',
        expr: `histogram_quantile(0.99, ${rateOf(own('http_request_duration_seconds_bucket', queries), 'handler, le')})`,
        unit: 's',
      },
      { title: 'Blocks loaded', expr: `max by (pod) (${own('thanos_bucket_store_blocks_loaded')})` },
      {
        title: 'Failed loads of a block a second',
        expr: rateOf(own('thanos_bucket_store_block_load_failures_total'), 'pod'),
      },
      {
        title: 'Failed calls to the bucket a second',
        expr: rateOf(own('thanos_objstore_bucket_operation_failures_total'), 'pod, operation'),
      },
      ...podPanels(namespace, '.*thanos-.+'),
    ],
  };
}

export function addThanosMonitors(scope: Construct, namespace: string, releaseName: string): void {
  addMonitors(scope, 'thanos', {
    namespace,
    dashboard: dashboardIn(namespace),
    scrapes: [{ name: 'thanos', of: 'pods', labels: instance(releaseName), port: 'http' }],
  });
}
