import type { Sizing } from '../../addon';

/** The charts have requests, and give Ceph's daemons system classes. The plugin's props say how many there are. */
export const ROOK_SIZING: Sizing = { name: 'rook', priority: ['priorityClassName'] };
