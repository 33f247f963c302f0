import type { JsonObject, PlacementOverrides, SecretReference } from '../../addon';

export interface PomeriumSecrets {
  /** 32 random bytes in base64, which encrypt the session cookie. */
  readonly COOKIE_SECRET: string;
  /** The password with which Pomerium identifies itself to Dex. */
  readonly IDP_CLIENT_SECRET: string;
  /** 32 random bytes in base64, with which Pomerium's services authenticate each other. */
  readonly SHARED_SECRET: string;
  /** A P-256 private key as PEM in base64, which signs the identity that is passed to a UI. */
  readonly SIGNING_KEY: string;
}

/** Rules in Pomerium's policy language. An empty list is the same as none. */
export type RoutePolicy = readonly JsonObject[];

/** Who may open each UI. One that is left out has `defaultPolicy`. */
export interface DefaultRoutesPolicy {
  readonly gatekeeperPolicyManager?: RoutePolicy;
  readonly headlamp?: RoutePolicy;
  readonly hubbleUi?: RoutePolicy;
  readonly ingressForecastle?: RoutePolicy;
  /** The name that `ingressForecastle` has in KFD before 1.34. */
  readonly ingressNgnixForecastle?: RoutePolicy;
  readonly loggingMinioConsole?: RoutePolicy;
  readonly loggingOpensearchDashboards?: RoutePolicy;
  readonly monitoringAlertmanager?: RoutePolicy;
  readonly monitoringGrafana?: RoutePolicy;
  readonly monitoringMinioConsole?: RoutePolicy;
  readonly monitoringPrometheus?: RoutePolicy;
  readonly tracingMinioConsole?: RoutePolicy;
  readonly whisker?: RoutePolicy;
}

/** A route as Pomerium documents it. One that holds a secret is kept out of the tree, with the others of its host. */
export interface PomeriumRoute {
  /** @format url */
  readonly from: string;
  /** @secret */
  readonly idp_client_secret?: string;
  /** @secret */
  readonly kubernetes_service_account_token?: string;
  /** @secret */
  readonly tls_client_key?: string;
  readonly set_request_headers?: {
    /** @secret */
    readonly Authorization?: string;
    readonly [header: string]: unknown;
  };
  readonly [key: string]: unknown;
}

export interface PomeriumConfig {
  /**
   * A referenced Secret has the same four keys, and its `IDP_CLIENT_SECRET` must also be in `kube-system`, for Dex.
   * @default - a Secret that you make, which the inventory lists
   * @secret
   */
  readonly secrets?: PomeriumSecrets | SecretReference;
  /**
   * Who may open each UI that has no policy of its own.
   * @default - anyone who has signed in, or nobody if a connector signs in every account of a public provider
   */
  readonly defaultPolicy?: RoutePolicy;
  /** @default - every UI has `defaultPolicy` */
  readonly defaultRoutesPolicy?: DefaultRoutesPolicy;
  /**
   * Routes to your own applications. Each needs an Ingress of yours that points at the Service `pomerium`.
   * @default - none
   */
  readonly routes?: readonly PomeriumRoute[];
  /**
   * The older form of `routes`: the same list as YAML text. It is used only when `routes` is empty.
   * @default - none
   */
  readonly policy?: string;
  /**
   * Where Pomerium runs.
   * @default - where the module's pods do
   */
  readonly overrides?: PlacementOverrides;
}
