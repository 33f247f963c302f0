import { instance, type Sizing } from '../../addon';
import { DASHBOARDS, OPENSEARCH } from './chart';

/** Its `type` says how many nodes it has. */
export const OPENSEARCH_SIZING: Sizing = {
  name: OPENSEARCH,
  requests: { resources: ['1500m', '3G'], initResources: ['10m', '32Mi'] },
  priority: ['priorityClassName'],
};

export const DASHBOARDS_SIZING: Sizing = {
  name: DASHBOARDS,
  requests: { resources: ['100m', '512M'] },
  priority: ['priorityClassName'],
  workloads: [{ key: 'replicaCount', replicas: [1, 1, 2], spread: instance(DASHBOARDS) }],
};

export const UPKEEP_SIZING: Sizing = {
  kind: 'CronJob',
  priority: ['jobTemplate.spec.template.spec.priorityClassName'],
};

export const EXPORTER_SIZING: Sizing = { kind: 'Deployment', priority: ['template.spec.priorityClassName'] };
