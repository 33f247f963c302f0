import { defineService } from '../kernel/services';

/** What gives addresses to Services of the type LoadBalancer, where a module installs it. */
export const LOAD_BALANCER = defineService<{ readonly type: 'metallb' | 'aws' }>('flotilla/load-balancer');
