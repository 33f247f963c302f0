import type { Sizing } from '../../addon';

/** It has one replica, since each would have a database of its own. */
export const GRAFANA_SIZING: Sizing = { requests: { resources: ['100m', '256Mi'] }, priority: ['priorityClassName'] };
