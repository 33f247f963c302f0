import type { Sizing } from '../../addon';

export const HAPROXY_SIZING: Sizing = {
  requests: { 'controller.resources': ['250m', '400Mi'] },
  priority: ['controller.priorityClassName'],
};
