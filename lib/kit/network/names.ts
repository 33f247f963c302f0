import { defineRegistry } from '../../kernel/registry';
import type { Call } from './traffic-map';

/** One unit, so that the default deny and its exceptions are applied and removed together. */
export const NETWORK_POLICIES_UNIT = 'network-policies';

export const DEFAULT_DENY = 'flotilla-default-deny';
export const DNS_POLICY = 'flotilla-dns';

export const CALLS = defineRegistry<Call>('flotilla/calls');
