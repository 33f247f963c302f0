import type {
  AddonProps,
  IngressOverride,
  JsonObject,
  OptionalReleaseProps,
  PackageProps,
  PlacementOverrides,
  Resources,
} from '../../addon';
import type { CentralLoki } from '../../components/loki/props';
import type { MinioConfig, ObjectStorageChoice } from '../../components/object-storage/props';

export interface OpenSearchConfig extends PackageProps {
  /** One node, or a cluster of three. */
  readonly type: 'single' | 'triple';
  /**
   * Of each node. The Java heap is half of the memory limit.
   * @default - requests 1500m and 3G, limits 2000m and 4G
   */
  readonly resources?: Resources;
  /**
   * The size of each node's volume.
   * @default '150Gi'
   * @format quantity
   */
  readonly storageSize?: string;
  /**
   * The age at which a day's index is deleted, in whole days or hours.
   * @default '30d'
   * @pattern ^[1-9][0-9]*[dh]$
   */
  readonly retentionTime?: string;
  /** The chart of OpenSearch Dashboards. */
  readonly dashboards?: OptionalReleaseProps;
}

export interface LokiConfig extends ObjectStorageChoice, PackageProps {
  /**
   * A Loki elsewhere that takes all logs. No Loki or MinIO is then installed, and the other fields here are ignored.
   * @default - a Loki in the cluster
   */
  readonly central?: CentralLoki;
  /**
   * For a bucket that holds logs under an older BoltDB index: the day, in UTC, from which the TSDB index is used.
   * Once logs are stored it must never be changed, added or removed.
   * @default - TSDB alone
   * @format date
   */
  readonly tsdbStartDate?: string;
  /**
   * Whether structured metadata and OTLP logs are accepted. Loki refuses to start with it before `tsdbStartDate`.
   * @default - true without a `tsdbStartDate`
   */
  readonly structuredMetadata?: boolean;
  /**
   * Under the backend `externalEndpoint`, whether the records that Fluentd could not process go to that bucket too.
   * No MinIO is then installed.
   * @default false
   */
  readonly storeErrors?: boolean;
  /**
   * The age at which logs are deleted; `0s` keeps them.
   * @default - 720h; or 0s under a `distributionVersion` before 1.31.2, when KFD kept all logs
   * @format prometheus-duration
   */
  readonly retentionTime?: string;
  /**
   * Of each of Loki's parts.
   * @default - requests 100m and 128Mi, limits 500m and 1024Mi
   */
  readonly resources?: Resources;
}

export interface LoggingOperatorConfig extends PackageProps {
  /** It filters the logs and sends them to the store. */
  readonly fluentd?: {
    /**
     * @default - two, or one under the profile `small`
     * @asType integer
     * @minimum 1
     */
    readonly replicas?: number;
    /** @default - requests 1000m and 700Mi, limits 2000m and 1500Mi */
    readonly resources?: Resources;
  };
  /** It reads the containers' logs on every node. */
  readonly fluentbit?: {
    /** @default - requests 100m and 100M, limits 200m and 300M */
    readonly resources?: Resources;
  };
}

/** The whole `spec` of a logging operator's Output, as a map or as YAML text. `nullout: {}` discards the logs. */
export type OutputSpec = string | JsonObject;

/** Where each flow of logs goes. */
export interface CustomOutputs {
  /** The API server's audit log. */
  readonly audit: OutputSpec;
  /** Kubernetes events. */
  readonly events: OutputSpec;
  /** The pods of the cluster's own components. */
  readonly infra: OutputSpec;
  /** The nginx controllers. */
  readonly ingressNginx: OutputSpec;
  /** The HAProxy controllers. It is required on a cluster that has them. */
  readonly ingressHaproxy?: OutputSpec;
  /** All other pods. */
  readonly kubernetes: OutputSpec;
  /** The journals of the kubelet, the container runtime and SSH. */
  readonly systemdCommon: OutputSpec;
  /** The journal of etcd. */
  readonly systemdEtcd: OutputSpec;
  /** Records that Fluentd could not process. */
  readonly errors: OutputSpec;
}

export interface CerebroConfig {
  readonly overrides?: PlacementOverrides;
}

export interface LoggingIngresses {
  readonly opensearchDashboards?: IngressOverride;
  readonly minio?: IngressOverride;
  /** It has no effect. */
  readonly cerebro?: IngressOverride;
  /** Any other key has no effect, and warns. */
  readonly [key: string]: IngressOverride | undefined;
}

export interface LoggingOverrides extends PlacementOverrides {
  /** @default - each UI under its name in the base domain */
  readonly ingresses?: LoggingIngresses;
}

/** Collects the logs of pods and nodes. A block that the type does not use is ignored. */
export interface LoggingConfig {
  /** Where logs go: into a store in the cluster, or to outputs of your own. */
  readonly type: 'none' | 'opensearch' | 'loki' | 'customOutputs';
  /** @default - the cluster's placement and hosts */
  readonly overrides?: LoggingOverrides;
  /** It is required for the type `opensearch`. */
  readonly opensearch?: OpenSearchConfig;
  /** For the type `loki`. */
  readonly loki?: LokiConfig;
  /** It is required for the type `customOutputs`. */
  readonly customOutputs?: CustomOutputs;
  /** Holds the records that Fluentd could not process, and Loki's data under the backend `minio`. */
  readonly minio?: MinioConfig;
  /** The logging operator. Its placement is also that of Fluentd and the event tailer. */
  readonly operator?: LoggingOperatorConfig;
  /** It has no effect, and warns: Cerebro is no longer installed. */
  readonly cerebro?: CerebroConfig;
}

/** @validated */
export interface LoggingModuleProps extends LoggingConfig, AddonProps {}
