import type {
  AddonProps,
  IngressOverride,
  JsonValue,
  OptionalPackageProps,
  OptionalReleaseProps,
  PackageProps,
  PlacementOverrides,
  ReleaseOverrides,
  Resources,
  SecretReference,
  Switch,
} from '../../addon';
import type { EtcdService, LoadBalancerHosts } from '../../components/kube-prometheus-stack/machine-props';
import type { AlertRoute } from '../../components/kube-prometheus-stack/route-props';
import type { MinioConfig, ObjectStorageChoice, UserCredentials } from '../../components/object-storage/props';

/** An entry of the Prometheus operator's `remoteWrite`. The Secrets that it names are listed as required. */
export interface RemoteWriteTarget {
  /**
   * It is moved into a Secret.
   * @default - none
   * @secret
   */
  readonly bearerToken?: string;
  readonly [field: string]: JsonValue | undefined;
}

export interface PrometheusAgentConfig {
  /** @default - requests 500m and 400Mi, limits 2000m and 6Gi */
  readonly resources?: Resources;
  /**
   * Where samples are sent. Under `mimir` these come after the write to Mimir.
   * @default - none
   */
  readonly remoteWrite?: readonly RemoteWriteTarget[];
}

export interface PrometheusConfig extends PrometheusAgentConfig {
  /**
   * The age at which samples are deleted.
   * @default '30d'
   * @format prometheus-duration
   */
  readonly retentionTime?: string;
  /**
   * The disk use at which the oldest samples are deleted.
   * @default - 80% of `storageSize` or 120GB, whichever is less
   * @format prometheus-size
   */
  readonly retentionSize?: string;
  /**
   * @default '150Gi'
   * @format quantity
   */
  readonly storageSize?: string;
}

export interface PrometheusAdapterConfig extends OptionalPackageProps {
  /** @default - requests 100m and 256Mi, a limit of 2Gi */
  readonly resources?: Resources;
  /**
   * Whether autoscalers can also use custom and external metrics, beside CPU and memory.
   * @default true
   */
  readonly installEnhancedHPAMetrics?: boolean;
  /**
   * Whether it serves `metrics.k8s.io`. Turn it off on a cluster that runs metrics-server, which serves the same API.
   * @default - true, unless the cluster's `apis` list `metrics.k8s.io`
   */
  readonly resourceMetrics?: boolean;
}

export interface AlertmanagerConfig extends Switch {
  /**
   * Whether the routes to Slack and to the dead man's switch are made. Alerting rules are installed either way.
   * @default true
   */
  readonly installDefaultRules?: boolean;
  /**
   * It receives a constant heartbeat, so its absence shows that alerting is down. A referenced Secret has `url`.
   * @default - no such route
   * @secret
   */
  readonly deadManSwitchWebhookUrl?: string | SecretReference;
  /**
   * It gets the warnings and critical alerts on the cluster and on what we install. A referenced Secret has `url`.
   * @default - no such route
   * @secret
   */
  readonly slackWebhookUrl?: string | SecretReference;
  /**
   * Routes of your own, by name. They are made whatever `installDefaultRules` is.
   * @default - none
   */
  readonly routes?: { readonly [name: string]: AlertRoute };
}

export interface GrafanaConfig extends Switch {
  /**
   * Under SSO, a JMESPath expression over the token's claims that gives Admin, Editor or Viewer.
   * @default - everyone is a Viewer
   */
  readonly usersRoleAttributePath?: string;
  /**
   * Whether a second host leads straight to Grafana's own login, for when SSO is down.
   * @default false
   */
  readonly basicAuthIngress?: boolean;
  /**
   * Grafana's first account. A referenced Secret has `admin-user` and `admin-password`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly adminUser?: UserCredentials | SecretReference;
  /** @default - where the module's pods run */
  readonly overrides?: PlacementOverrides;
}

export interface KubeStateMetricsConfig extends Switch {
  /** @default - where the module's pods run */
  readonly overrides?: PlacementOverrides;
}

export interface MimirConfig extends ObjectStorageChoice, PackageProps {
  /**
   * The age at which blocks are deleted; `0` keeps them.
   * @default '30d'
   * @format prometheus-duration
   */
  readonly retentionTime?: string;
}

export interface MonitoringIngresses {
  readonly prometheus?: IngressOverride;
  readonly alertmanager?: IngressOverride;
  readonly grafana?: IngressOverride;
  readonly grafanaBasicAuth?: IngressOverride;
  readonly minio?: IngressOverride;
  /** Any other key has no effect, and warns. */
  readonly [key: string]: IngressOverride | undefined;
}

export interface MonitoringOverrides extends PlacementOverrides {
  /** @default - each UI under its name in the base domain */
  readonly ingresses?: MonitoringIngresses;
}

/** Metrics, alerts and dashboards. A block that the type does not use is ignored. */
export interface MonitoringConfig {
  /**
   * `prometheus` stores and shows metrics in the cluster, `mimir` adds long-term storage in a bucket, and
   * `prometheusAgent` only sends them elsewhere.
   */
  readonly type: 'none' | 'prometheus' | 'prometheusAgent' | 'mimir';
  /** @default - the cluster's placement and hosts */
  readonly overrides?: MonitoringOverrides;
  /** For the types `prometheus` and `mimir`. */
  readonly prometheus?: PrometheusConfig;
  /** For the type `prometheusAgent`. */
  readonly prometheusAgent?: PrometheusAgentConfig;
  /** Serves metrics to autoscalers, for the types `prometheus` and `mimir`. */
  readonly prometheusAdapter?: PrometheusAdapterConfig;
  /** For the types `prometheus` and `mimir`. */
  readonly alertmanager?: AlertmanagerConfig;
  /** For the types `prometheus` and `mimir`. */
  readonly grafana?: GrafanaConfig;
  /** Probes endpoints from outside. */
  readonly blackboxExporter?: OptionalPackageProps;
  /** Turns Kubernetes objects into metrics. */
  readonly kubeStateMetrics?: KubeStateMetricsConfig;
  /** Watches certificates in Secrets and on nodes. */
  readonly x509Exporter?: OptionalPackageProps;
  /** Reports the CPU, memory, disks and network of each node. */
  readonly nodeExporter?: Switch;
  /** @default - etcd's pods are scraped, if it has any */
  readonly etcd?: EtcdService;
  /**
   * Scrapes kube-proxy through a proxy on each node, for one that serves its metrics on loopback, as kubeadm's does.
   * @default false
   */
  readonly kubeProxyOnLoopback?: boolean;
  /** @default - none is scraped */
  readonly loadBalancers?: LoadBalancerHosts;
  /** For the type `mimir`. */
  readonly mimir?: MimirConfig;
  /** For the type `mimir` with the backend `minio`. */
  readonly minio?: MinioConfig;
  /** The chart of the operator, Prometheus, Alertmanager, Grafana, kube-state-metrics and the node exporter. */
  readonly kubePrometheusStack?: ReleaseOverrides;
  /** The chart of the operator's CRDs. Switch it off on a cluster that has them. */
  readonly prometheusOperatorCrds?: OptionalReleaseProps;
}

/** @validated */
export interface MonitoringModuleProps extends MonitoringConfig, AddonProps {}
