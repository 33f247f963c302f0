import type { KeylessCredentials, PackageProps, SecretReference } from '../../addon';

/** @format hostname */
export type DnsDomain = string;

/** What the zones of every provider take. */
export interface DnsZoneBase extends PackageProps {
  /**
   * The zone's name at the provider, such as `example.com`.
   * @default - every zone that the credentials can see
   */
  readonly domain?: DnsDomain;
  /**
   * Whether the internet can resolve it. A private zone answers no ACME challenge.
   * @default 'public'
   */
  readonly visibility?: 'public' | 'private';
  /**
   * Domains in the zone for which no record is written.
   * @default - none
   */
  readonly excludeDomains?: readonly DnsDomain[];
  /**
   * Marks this cluster's records, so that no other cluster changes them. Never give two clusters the same.
   * @default - `<cluster>-<the zone's key>`
   * @pattern ^[\w.-]+$
   */
  readonly ownerId?: string;
  /**
   * `sync` also deletes this cluster's records when their Ingress, route or Service goes.
   * @default 'upsert-only'
   */
  readonly policy?: 'upsert-only' | 'sync';
  /**
   * The IP addresses, or the one host name, at which every record points: a load balancer in front of node ports.
   * @default - the address of each Ingress, Gateway or Service
   */
  readonly targets?: readonly string[];
}

export interface Route53Zone extends DnsZoneBase {
  readonly type: 'route53';
  /**
   * @default - found by its name
   * @pattern ^[A-Z0-9]+$
   */
  readonly hostedZoneId?: string;
  /**
   * Any region of the account's partition, since Route 53 is global.
   * @default 'us-east-1'
   * @format aws-region
   */
  readonly region?: string;
  /**
   * Workload identity, or a Secret with the keys `accessKeyId` and `secretAccessKey`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: KeylessCredentials | SecretReference;
}

export interface CloudDnsZone extends DnsZoneBase {
  readonly type: 'cloudDns';
  /** The Google Cloud project that has the zone. */
  readonly project: string;
  /**
   * Workload identity, or a Secret with a service account's JSON key under `serviceAccountKey`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: KeylessCredentials | SecretReference;
}

export interface AzureDnsZone extends DnsZoneBase {
  readonly type: 'azureDns';
  readonly subscriptionId: string;
  readonly resourceGroup: string;
  /** Workload identity, with the annotation `azure.workload.identity/client-id`. */
  readonly credentials: KeylessCredentials;
}

export interface CloudflareZone extends DnsZoneBase {
  readonly type: 'cloudflare';
  /**
   * A Secret with the key `apiToken`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: SecretReference;
}

/** A name server that takes dynamic updates and zone transfers signed with a TSIG key, such as BIND. */
export interface Rfc2136Zone extends DnsZoneBase {
  readonly type: 'rfc2136';
  /** The zone's name, such as `example.com`. */
  readonly domain: DnsDomain;
  /** The server's host name or IP address. */
  readonly host: string;
  /**
   * @default 53
   * @asType integer
   * @minimum 1
   * @maximum 65535
   */
  readonly port?: number;
  readonly tsigKeyName: string;
  /** @default 'hmac-sha256' */
  readonly tsigAlgorithm?: 'hmac-sha256' | 'hmac-sha512';
  /**
   * A Secret with the key, in base64 as the server has it, under `tsigSecret`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: SecretReference;
}

export type DnsZone = Route53Zone | CloudDnsZone | AzureDnsZone | CloudflareZone | Rfc2136Zone;

/** Zones under keys of your choice, such as `public`. */
export type DnsZones = { readonly [key: string]: DnsZone };
