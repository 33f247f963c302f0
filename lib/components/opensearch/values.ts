import { type JsonObject, type Placement, quantityValue, type Resources, resolveResources } from '../../addon';
import { BUSYBOX_TAG, OPENSEARCH_URL } from './chart';

export interface OpenSearchOptions {
  readonly type: 'single' | 'triple';
  readonly placement: Placement;
  readonly resources?: Resources;
  readonly storageSize?: string;
}

const MEMORY_LIMIT = '4G';
const RESOURCES: Resources = {
  limits: { cpu: '2000m', memory: MEMORY_LIMIT },
};

/** Above this Java stops compressing its pointers, and a larger heap holds less. */
const LARGEST_HEAP_MIB = 31 * 1024;

const switchedOn = (...names: string[]): JsonObject[] => names.map((name) => ({ name, value: 'true' }));

export function openSearchValues(options: OpenSearchOptions, storageClass: string | undefined): JsonObject {
  const { type, placement, storageSize = '150Gi' } = options;
  const resources = resolveResources(RESOURCES, options.resources);
  const half = Math.floor(quantityValue(resources.limits.memory ?? MEMORY_LIMIT) / 2 / 2 ** 20);
  const heap = Math.min(half, LARGEST_HEAP_MIB);
  return {
    ...placement,
    singleNode: type === 'single',
    replicas: type === 'single' ? 1 : 3,
    resources,
    opensearchJavaOpts: `-Xms${heap}m -Xmx${heap}m`,
    protocol: 'http',
    extraEnvs: switchedOn('DISABLE_INSTALL_DEMO_CONFIG', 'DISABLE_SECURITY_PLUGIN'),
    persistence: { size: storageSize, storageClass, imageTag: BUSYBOX_TAG },
    sysctlInit: { enabled: true, imageTag: BUSYBOX_TAG },
  };
}

export function dashboardsValues(placement: Placement): JsonObject {
  return {
    ...placement,
    opensearchHosts: OPENSEARCH_URL,
    extraEnvs: switchedOn('DISABLE_SECURITY_DASHBOARDS_PLUGIN'),
    // Under the chart's limit of 100m it may not start before its probe gives up.
    resources: { limits: { cpu: '1000m', memory: '1Gi' } },
  };
}
