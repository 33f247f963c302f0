import type { AddonProps, PlacementOverrides } from '../../addon';
import type { DnsZones } from '../../components/external-dns/props';

/** DNS records for the hosts of Ingresses, routes and Services. */
export interface DnsConfig {
  /** Each zone gets an external-dns, whose service account is `external-dns/external-dns-<key>`. */
  readonly zones: DnsZones;
  /** @default - the cluster's placement */
  readonly overrides?: PlacementOverrides;
}

/** @validated */
export interface DnsModuleProps extends DnsConfig, AddonProps {}
