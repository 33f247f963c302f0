import type { Sizing } from '../../addon';

/** It has no leader election, so it has one replica under every profile. */
export const EXTERNAL_DNS_SIZING: Sizing = {
  requests: { resources: ['10m', '64Mi'] },
  priority: ['priorityClassName'],
};
