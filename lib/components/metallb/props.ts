import type { PackageProps, SecretReference, StringMap } from '../../addon';

export interface MetalLbPool {
  /**
   * Each is a range, as `192.0.2.0/28` or `192.0.2.10-192.0.2.19`. No other cluster or machine may use them.
   * @minItems 1
   */
  readonly addresses: readonly string[];
  /**
   * `false` keeps its addresses for Services that ask for the pool, with the annotation `metallb.io/address-pool`.
   * @default true
   */
  readonly autoAssign?: boolean;
  /**
   * How the network learns where an address is: by ARP and NDP on the nodes' own segment, or from the `peers`.
   * @default 'layer2'
   */
  readonly protocol?: 'layer2' | 'bgp';
  /**
   * The nodes that announce its addresses.
   * @default - all
   */
  readonly nodeSelector?: StringMap;
}

/** A router to which every node announces the pools of the protocol `bgp`. */
export interface MetalLbPeer {
  /** Its IP address. */
  readonly address: string;
  /**
   * The router's AS number.
   * @asType integer
   * @minimum 1
   * @maximum 4294967295
   */
  readonly peerAsn: number;
  /**
   * The cluster's AS number.
   * @asType integer
   * @minimum 1
   * @maximum 4294967295
   */
  readonly clusterAsn: number;
  /**
   * A Secret of the type `kubernetes.io/basic-auth`, with the session's TCP MD5 password under `password`.
   * @default - the session has no password
   * @secret
   */
  readonly credentials?: SecretReference;
}

export interface MetalLbConfig extends PackageProps {
  /** The addresses that Services get, by the pool's name. */
  readonly pools: { readonly [name: string]: MetalLbPool };
  /**
   * BGP routers, by name.
   * @default - none
   */
  readonly peers?: { readonly [name: string]: MetalLbPeer };
}
