import type { Construct } from 'constructs';
import type { StringMap } from '../kernel/kubernetes';
import type { SecretReference } from '../kernel/secrets/props';
import { useService } from '../kernel/services';

/**
 * What a cluster offers its modules. Each module describes its own part; set a part yourself to build on software that
 * you run, such as your own ingress controller or Prometheus.
 */
export interface Services {
  /** @default - no UI gets an Ingress */
  readonly ingress?: IngressService;
  /** @default - basic auth, with Secrets that `flotilla secrets generate` makes */
  readonly auth?: AuthService;
  /** @default - no monitor, rule or dashboard is made */
  readonly metrics?: MetricsService;
  /** @default - Grafana gets no log data source */
  readonly logs?: LogsService;
  /** @default - Grafana gets no trace data source */
  readonly traces?: TracesService;
  /** @default - the hub's Grafana gets no Thanos data source */
  readonly fleetMetrics?: FleetMetricsService;
  /** @default - the policy plugin installs Kyverno */
  readonly kyverno?: KyvernoService;
}

/** Flotilla's own services on a construct's cluster. Reading one is what makes a build depend on it. */
export function servicesOf(scope: Construct): Services {
  return new Proxy({}, { get: (_, name) => (typeof name === 'string' ? useService(scope, name) : undefined) });
}

/** Whether some class of the cluster stands for a Gateway. */
export function hasGateway(scope: Construct): boolean {
  const { ingress } = servicesOf(scope);
  return [ingress, ...Object.values(ingress?.classes ?? {})].some((settings) => settings?.gateway);
}

/** The ingress controllers for which we can configure basic auth. */
export type IngressController = 'nginx' | 'haproxy' | 'other';

/** A Gateway of the Gateway API. Its listeners must admit routes from the UIs' namespaces. */
export interface GatewayParent {
  /** @format dns-subdomain */
  readonly name: string;
  /** @format dns-label */
  readonly namespace: string;
  /**
   * @default - those on port 443
   * @format dns-subdomain
   */
  readonly httpsListener?: string;
  /**
   * @default - those on port 80
   * @format dns-subdomain
   */
  readonly httpListener?: string;
  /**
   * How long a response may take, such as `5m`. `0s` is no limit, which the UIs' live views need.
   * @default - the Gateway's own limit
   * @pattern ^([0-9]{1,5}(h|m|s|ms)){1,4}$
   */
  readonly requestTimeout?: string;
}

/** What the Ingresses of one class get. */
export interface IngressClassSettings {
  /**
   * The class stands for this Gateway, so its UIs get HTTPRoutes. The certificates are then the Gateway's business.
   * @default - they get Ingresses
   */
  readonly gateway?: GatewayParent;
  /**
   * The ClusterIssuer that signs each host's certificate.
   * @default - no certificate is asked for
   */
  readonly clusterIssuer?: string;
  /**
   * The default certificate is for `*.<wildcardDomain>`, so hosts directly under that ask for none of their own.
   * @default - every host asks
   * @format hostname
   */
  readonly wildcardDomain?: string;
  /**
   * Whether hosts are served over TLS; with no issuer, by the controller's default certificate.
   * @default - true when there is an issuer
   */
  readonly tls?: boolean;
  /**
   * Added to every Ingress.
   * @default - none
   */
  readonly annotations?: StringMap;
}

export interface IngressService extends IngressClassSettings {
  /**
   * UIs are served at `<name>.<baseDomain>`.
   * @format hostname
   */
  readonly baseDomain: string;
  /** The class of the UIs' Ingresses. */
  readonly ingressClass: string;
  /**
   * The class of what must be reached from outside: the login pages.
   * @default - `ingressClass`
   */
  readonly externalClass?: string;
  /**
   * The controller behind each class. A UI with basic auth is not published on a class that is neither listed nor a Gateway.
   * @default - none is known
   */
  readonly controllers?: { readonly [ingressClass: string]: IngressController };
  /**
   * Settings that take the place of the general ones for a class.
   * @default - every class has the same
   */
  readonly classes?: { readonly [ingressClass: string]: IngressClassSettings };
  /**
   * Whether the UIs' Ingresses have the annotations by which Forecastle lists them.
   * @default true
   */
  readonly directory?: boolean;
  /**
   * Where the controllers run whose logs get a flow of their own.
   * @default - none
   */
  readonly controllerNamespaces?: { readonly nginx?: string; readonly haproxy?: string };
}

export interface BasicAuthCredentials {
  readonly username: string;
  readonly password: string;
}

export type AuthService =
  | { readonly type: 'none' }
  | {
      readonly type: 'basicAuth';
      /**
       * A referenced Secret holds an htpasswd file under `auth` for nginx, and a hash under each user's name for HAProxy.
       * @secret
       */
      readonly credentials?: BasicAuthCredentials | SecretReference;
    }
  | {
      readonly type: 'sso';
      /** The host at which the proxy signs users in. */
      readonly host: string;
      /** The proxy's Service, which takes a protected host's traffic. */
      readonly namespace: string;
      readonly service: string;
      readonly port: number;
      /**
       * The authority, as PEM text, that signed the certificate of `host`, from which Grafana fetches the proxy's keys.
       * @default - a public one did
       */
      readonly trustedCa?: string;
    };

/** The Prometheus operator's kinds exist, and something reads them. */
export interface MetricsService {
  /**
   * The labels that Grafana's sidecar looks for on a dashboard's ConfigMap.
   * @default - no dashboard is made
   */
  readonly dashboardLabels?: StringMap;
}

export interface FleetMetricsService {
  /**
   * Where Thanos answers queries.
   * @format url
   */
  readonly queryUrl: string;
}

/** Kyverno runs on the cluster. */
export interface KyvernoService {
  /**
   * The version of its chart, which the upstream policies have to match.
   * @default - that of the policy module
   */
  readonly chartVersion?: string;
}

export interface LogsService {
  /** @format url */
  readonly lokiUrl: string;
}

export interface TracesService {
  /** @format url */
  readonly tempoUrl: string;
}
