import type {
  AddonProps,
  GatewayParent,
  IngressController,
  IngressOverride,
  JsonObject,
  KeylessCredentials,
  OptionalPackageProps,
  PackageProps,
  PlacementOverrides,
  SecretReference,
  StringMap,
} from '../../addon';

/** A certificate as PEM text, not base64. */
export interface TlsCertificate {
  readonly cert: string;
  readonly key: string;
  /**
   * The authority that signed it.
   * @default - none
   */
  readonly ca?: string;
}

export interface IngressTlsConfig {
  /**
   * Where hosts get their certificates: one each from cert-manager, one for `*.<baseDomain>` from cert-manager by DNS-01,
   * one for all from `secret`, or none.
   */
  readonly provider: 'certManager' | 'wildcard' | 'secret' | 'none';
  /**
   * For the provider `secret`, and otherwise ignored. A referenced Secret has the keys `tls.crt` and `tls.key`.
   * @default - a Secret that you make, which the inventory lists
   * @secret
   */
  readonly secret?: TlsCertificate | SecretReference;
}

/** @format cidr */
export type ClientRange = string;

/** The Service in front of a controller. */
export interface IngressServiceConfig {
  /**
   * With `LoadBalancer`, the controller is installed after whatever gives addresses.
   * @default 'NodePort'
   */
  readonly type?: 'NodePort' | 'LoadBalancer' | 'ClusterIP';
  /**
   * They win over ours, which ask AWS for an NLB, and keep the load balancer of an internal controller private.
   * @default - none
   */
  readonly annotations?: StringMap;
  /**
   * `Local` keeps the client's address.
   * @default 'Local'
   */
  readonly externalTrafficPolicy?: 'Local' | 'Cluster';
  /**
   * The clients that the load balancer admits.
   * @default - all
   * @minItems 1
   */
  readonly loadBalancerSourceRanges?: readonly ClientRange[];
  /**
   * Whether the load balancer starts each connection with the PROXY protocol. AWS's is told to; tell any other yourself.
   * @default false
   */
  readonly proxyProtocol?: boolean;
}

/** What one controller of a pair has of its own. Each field wins over what both share. */
export interface IngressControllerValues {
  /** @default - the shared one */
  readonly service?: IngressServiceConfig;
  /** @default - the shared ones */
  readonly values?: JsonObject;
}

export interface IngressControllerConfig extends PackageProps {
  /** One controller, or two: an external one for public traffic, and an internal one. */
  readonly type: 'none' | 'single' | 'dual';
  /** @default - the provider `certManager` */
  readonly tls?: IngressTlsConfig;
  /** @default - node ports */
  readonly service?: IngressServiceConfig;
  /**
   * For the external controller of the type `dual`, and otherwise ignored.
   * @default - none
   */
  readonly external?: IngressControllerValues;
  /**
   * For the internal controller of the type `dual`, and otherwise ignored.
   * @default - none
   */
  readonly internal?: IngressControllerValues;
}

/** @pattern ^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+$ */
export type GatewayHostName = string;

/** What one Gateway of a pair has of its own. */
export interface PairedGatewayConfig {
  /**
   * Each field wins over the shared one.
   * @default - the shared one
   */
  readonly service?: IngressServiceConfig;
  /** @default - only the shared ones */
  readonly hosts?: readonly GatewayHostName[];
}

/** The Gateway API. `chart` and `values` are those of Envoy Gateway. */
export interface GatewayConfig extends PackageProps {
  /** Envoy Gateway with one Gateway, or with an external and an internal one; or a Gateway that you run. */
  readonly type: 'none' | 'single' | 'dual' | 'existing';
  /** Required for the type `existing`, and otherwise ignored. */
  readonly existing?: GatewayParent;
  /**
   * An existing Gateway has its own certificates, so it takes only the provider `none`, for plain HTTP.
   * @default - the provider `certManager`
   */
  readonly tls?: IngressTlsConfig;
  /** @default - node ports */
  readonly service?: IngressServiceConfig;
  /**
   * The hosts of your own routes. Each gets a listener and a certificate, unless the default certificate covers it.
   * @default - the UIs' alone
   */
  readonly hosts?: readonly GatewayHostName[];
  /**
   * For the external Gateway of the type `dual`, and otherwise ignored.
   * @default - none
   */
  readonly external?: PairedGatewayConfig;
  /**
   * For the internal Gateway of the type `dual`, and otherwise ignored.
   * @default - none
   */
  readonly internal?: PairedGatewayConfig;
}

/** An ingress controller that you run yourself. Its hosts get their certificates as `nginx.tls` says. */
export interface OwnIngressControllerConfig {
  readonly enabled: boolean;
  /** Its IngressClass. Required when it is the only controller. */
  readonly ingressClass?: string;
  /**
   * Added to each of our Ingresses of that class.
   * @default - none
   */
  readonly commonAnnotations?: StringMap;
  /**
   * What it is: ingress-nginx, HAProxy Technologies' controller, or another. Basic auth works on the first two alone.
   * @default 'other'
   */
  readonly controller?: IngressController;
}

/** An ACME issuer. It takes exactly one of `type` and `solvers`. */
export interface ClusterIssuerConfig {
  /** @format dns-subdomain */
  readonly name: string;
  /**
   * The contact of the ACME account.
   * @format email
   */
  readonly email: string;
  /**
   * How a host is validated. For `http01` it must be reachable from the internet. `dns01` writes a record in a public
   * zone of the dns module, as `http01` does too for a wildcard.
   */
  readonly type?: 'http01' | 'dns01';
  /** cert-manager's own solvers, such as `dns01`. The Secrets that they name are listed as required. */
  readonly solvers?: readonly JsonObject[];
  /**
   * Workload identity for cert-manager, which a Route 53, Cloud DNS or Azure DNS solver uses when it names no Secret.
   * @default - that of the dns module's zone, or the Secrets that the solvers name
   */
  readonly credentials?: KeylessCredentials;
  /**
   * The ACME directory.
   * @default - Let's Encrypt's production service
   * @format url
   */
  readonly server?: string;
}

export interface CertManagerConfig extends PackageProps {
  /**
   * `false` for a cluster that has its own cert-manager, or needs none. `clusterIssuer` is still made.
   * @default true
   */
  readonly enabled?: boolean;
  /** The issuer to make. A controller with the TLS provider `certManager` needs it, or `existingClusterIssuer`. */
  readonly clusterIssuer?: ClusterIssuerConfig;
  /**
   * A ClusterIssuer that the cluster has, for the UIs' certificates.
   * @default - `clusterIssuer` signs them
   * @format dns-subdomain
   */
  readonly existingClusterIssuer?: string;
}

export interface IngressOverrides extends PlacementOverrides {
  /** @default - none */
  readonly ingresses?: {
    /** Changes to the Ingress of the directory of UIs. */
    readonly forecastle?: IngressOverride;
  };
}

/** Ingress controllers, certificates, and the directory of UIs. */
export interface IngressConfig {
  /**
   * UIs are served at `<name>.<baseDomain>`.
   * @format hostname
   */
  readonly baseDomain: string;
  /**
   * HAProxy Technologies' controller.
   * @default - the type `none`
   */
  readonly haproxy?: IngressControllerConfig;
  /**
   * ingress-nginx, which its makers have retired.
   * @default - the type `none`
   */
  readonly nginx?: IngressControllerConfig;
  /** @default - the type `none` */
  readonly gateway?: GatewayConfig;
  /** @default - none */
  readonly byoic?: OwnIngressControllerConfig;
  /**
   * What serves the UIs: `nginx`, `haproxy`, `gateway`, or the name of an IngressClass.
   * @default - nginx, else HAProxy, else your own controller, else the Gateway
   */
  readonly infrastructureIngressController?: string;
  /** @default - cert-manager with no issuer */
  readonly certManager?: CertManagerConfig;
  /**
   * The directory of UIs, which is installed whenever something serves them.
   * @default - our chart and values
   */
  readonly forecastle?: OptionalPackageProps;
  /**
   * Placement and Ingresses for the whole module.
   * @default - the cluster's placement
   */
  readonly overrides?: IngressOverrides;
}

/** @validated */
export interface IngressModuleProps extends IngressConfig, AddonProps {}
