import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, named, type Placement, podPanels, rateOf } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { addExporter, EXPORTER } from './exporter';

const HEALTH = 'elasticsearch_cluster_health';
const FREE_SPACE =
  'min by (namespace, name) (elasticsearch_filesystem_data_available_bytes / elasticsearch_filesystem_data_size_bytes)';

/** One node has nowhere to put a replica, and is yellow until the hourly job has seen a new index. */
const SEVERAL_NODES = `on (namespace) ${HEALTH}_number_of_data_nodes > 1`;

const ALERTS: readonly Alert[] = [
  {
    name: 'OpenSearchDown',
    expr: `up{job="${LOGGING_NAMESPACE}/${EXPORTER}"} unless on (job) ${HEALTH}_status`,
    for: '15m',
    severity: 'critical',
    summary: 'OpenSearch does not tell its health.',
  },
  {
    name: 'OpenSearchRed',
    expr: `${HEALTH}_status{color="red"} == 1`,
    for: '10m',
    severity: 'critical',
    summary: 'OpenSearch has lost every copy of some shards, and cannot store or find their logs.',
  },
  {
    name: 'OpenSearchYellow',
    expr: `${HEALTH}_status{color="yellow"} == 1 and ${SEVERAL_NODES}`,
    for: '30m',
    severity: 'warning',
    summary: 'OpenSearch has shards with no node for their replica.',
  },
  {
    name: 'OpenSearchShardsUnsettled',
    expr: `${HEALTH}_relocating_shards + ${HEALTH}_initializing_shards > 0`,
    for: '30m',
    severity: 'warning',
    summary: 'OpenSearch has been moving or starting shards for half an hour.',
  },
  {
    name: 'OpenSearchTasksPending',
    expr: `${HEALTH}_number_of_pending_tasks > 0`,
    for: '30m',
    severity: 'warning',
    summary: 'OpenSearch has been behind with changes to its cluster state for half an hour.',
  },
  {
    name: 'OpenSearchAlmostFull',
    expr: `${FREE_SPACE} < 0.15`,
    for: '15m',
    severity: 'warning',
    summary: '{{ $labels.name }} has under 15% of its volume free. At 5% it stops storing logs.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Logs: OpenSearch',
  folder: 'Logging',
  panels: [
    { title: 'Health', expr: `max by (color) (${HEALTH}_status)` },
    { title: 'Nodes', expr: `max(${HEALTH}_number_of_nodes)` },
    { title: 'Shards with no node', expr: `max(${HEALTH}_unassigned_shards)` },
    { title: 'Active shards', expr: `max(${HEALTH}_active_shards)` },
    { title: 'Pending tasks', expr: `max(${HEALTH}_number_of_pending_tasks)` },
    { title: 'Free space', expr: FREE_SPACE, unit: 'percentunit' },
    { title: 'Documents stored a second', expr: rateOf('elasticsearch_indices_indexing_index_total', 'name') },
    { title: 'Searches a second', expr: rateOf('elasticsearch_indices_search_query_total', 'name') },
    { title: 'Rejected tasks a second', expr: rateOf('elasticsearch_thread_pool_rejected_count', 'type') },
    { title: 'Heap in use', expr: 'max by (name) (elasticsearch_jvm_memory_used_bytes{area="heap"})', unit: 'bytes' },
    {
      title: 'Time in garbage collection',
      expr: rateOf('elasticsearch_jvm_gc_collection_seconds_sum', 'name'),
      unit: 'percentunit',
    },
    ...podPanels(LOGGING_NAMESPACE, 'opensearch-.+'),
  ],
};

export function addOpenSearchMonitors(scope: Construct, placement: Placement): void {
  const unit = addMonitors(scope, 'opensearch', {
    namespace: LOGGING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: EXPORTER, of: 'pods', labels: named(EXPORTER), port: 'metrics' }],
    alerts: ALERTS,
  });
  if (unit) addExporter(unit, placement);
}
