import { defineRegistry } from '../../kernel/registry';
import type { Traffic } from './traffic';
import type { Call } from './traffic-map';

/** One unit, so that the default deny and its exceptions are applied and removed together. */
export const NETWORK_POLICIES_UNIT = 'network-policies';

export const DEFAULT_DENY = 'flotilla-default-deny';
export const DNS_POLICY = 'flotilla-dns';

export const CALLS = defineRegistry<Call>('flotilla/calls');

/** The traffic of a cluster without network policies, where it only tells `guardTraffic` who calls. */
export const UNENFORCED = defineRegistry<() => readonly Traffic[]>('flotilla/unenforced-traffic');
