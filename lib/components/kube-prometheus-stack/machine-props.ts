import type { PortNumber } from '../../addon';

/** @format host */
export type MachineAddress = string;

/** An etcd that runs as a service of its machines, and not in pods. */
export interface EtcdService {
  /**
   * @default - the nodes that run an API server
   * @minItems 1
   */
  readonly hosts?: readonly MachineAddress[];
  /**
   * Where it serves metrics over plain HTTP.
   * @default 2378
   */
  readonly port?: PortNumber;
}

/** Machines in front of the cluster that run HAProxy. */
export interface LoadBalancerHosts {
  /** @minItems 1 */
  readonly hosts: readonly MachineAddress[];
  /**
   * Where HAProxy serves metrics over plain HTTP.
   * @default 8405
   */
  readonly port?: PortNumber;
}
