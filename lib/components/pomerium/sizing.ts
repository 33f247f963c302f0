import type { Sizing } from '../../addon';

/** It keeps its sessions in memory, so it has one replica under every profile. */
export const POMERIUM_SIZING: Sizing = { kind: 'Deployment', priority: ['template.spec.priorityClassName'] };
