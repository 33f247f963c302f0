import type { Sizing } from '../../addon';

/** The controller has no leader election, so it has one replica under every profile. */
export const METALLB_SIZING: Sizing = {
  requests: { 'controller.resources': ['20m', '64Mi'], 'speaker.resources': ['20m', '64Mi'] },
  priority: ['controller.priorityClassName', 'speaker.priorityClassName'],
};
