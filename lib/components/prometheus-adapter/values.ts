import { type JsonObject, type Placement, type Resources, resolveResources } from '../../addon';
import { PROMETHEUS_HOST, PROMETHEUS_PORT } from '../kube-prometheus-stack/chart';
import type { AdapterApis } from './chart';

const RESOURCES: Resources = { limits: { memory: '2Gi' } };

const PICKED = '<<.LabelMatchers>>';
const total = (expression: string): string => `sum by (<<.GroupBy>>) (${expression})`;

function resourceRule(container: string, node: string): JsonObject {
  return {
    containerLabel: 'container',
    containerQuery: total(container),
    nodeQuery: total(node),
    resources: {
      overrides: { node: { resource: 'node' }, namespace: { resource: 'namespace' }, pod: { resource: 'pod' } },
    },
  };
}

const RESOURCE_RULES: JsonObject = {
  window: '2m',
  cpu: resourceRule(
    `rate(container_cpu_usage_seconds_total{${PICKED},container!=""}[2m])`,
    `rate(node_cpu_seconds_total{${PICKED},mode!~"idle|iowait|steal"}[2m])`,
  ),
  memory: resourceRule(
    `container_memory_working_set_bytes{${PICKED},container!=""}`,
    `node_memory_MemTotal_bytes{${PICKED}} - node_memory_MemAvailable_bytes{${PICKED}}`,
  ),
};

/** A namespace's own series, under their names. Those of Kubernetes itself are left out: they are most of all series. */
const EXTERNAL_RULES: readonly JsonObject[] = [
  {
    seriesQuery: '{namespace!="",__name__!~"(apiserver|container|etcd|go|kube|kubelet|node|process)_.*|.*_bucket"}',
    resources: { overrides: { namespace: { resource: 'namespace' } } },
    metricsQuery: `sum(<<.Series>>{${PICKED}})`,
  },
];

export interface AdapterOptions extends AdapterApis {
  readonly placement: Placement;
  readonly resources?: Resources;
}

export function adapterValues({ resource, enhanced, placement, resources }: AdapterOptions): JsonObject {
  return {
    ...placement,
    prometheus: { url: `http://${PROMETHEUS_HOST}`, port: PROMETHEUS_PORT },
    resources: resolveResources(RESOURCES, resources),
    logLevel: 1,
    rules: {
      default: enhanced,
      external: enhanced ? EXTERNAL_RULES : undefined,
      resource: resource ? RESOURCE_RULES : undefined,
    },
  };
}
