import type { Sizing } from '../../addon';

/** The chart has requests. A second replica would report each certificate twice. */
export const X509_SIZING: Sizing = { priority: ['priorityClassName'] };
