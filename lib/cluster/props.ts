import type { BundleConfig, BundleContext } from '../bundles/props';
import type { CommonProps } from '../kernel/common-props';
import type { DrivenMembers } from '../kernel/driven';
import type { StringMap } from '../kernel/kubernetes';
import type { Services } from '../kit/services';
import type { AuthConfig } from '../modules/auth/props';
import type { AwsConfig } from '../modules/aws/props';
import type { DisasterRecoveryConfig } from '../modules/disaster-recovery/props';
import type { DnsConfig } from '../modules/dns/props';
import type { ExternalSecretsConfig } from '../modules/external-secrets/props';
import type { IngressConfig } from '../modules/ingress/props';
import type { LoadBalancerConfig } from '../modules/load-balancer/props';
import type { LoggingConfig } from '../modules/logging/props';
import type { MonitoringConfig } from '../modules/monitoring/props';
import type { NetworkingConfig } from '../modules/networking/props';
import type { PolicyConfig } from '../modules/policy/props';
import type { TracingConfig } from '../modules/tracing/props';
import type { UtilitiesConfig } from '../modules/utilities/props';
import type { CustomPatchesConfig } from '../patches/props';
import type { BackupPart } from '../plugins/backup/props';
import type { DistributedStoragePart } from '../plugins/distributed-storage/props';
import type { FlaggerPart } from '../plugins/flagger/props';
import type { GrafanaPart } from '../plugins/grafana/props';
import type { HelmPluginConfig } from '../plugins/helm/props';
import type { KustomizePluginConfig } from '../plugins/kustomize/props';
import type { MetricPart } from '../plugins/metric/props';
import type { PolicyPart } from '../plugins/policy/props';
import type { RancherFleetConfig } from '../plugins/rancher-fleet/props';
import type { SubmarinerPart } from '../plugins/submariner/props';
import type { RancherClusterConfig } from '../rancher/props';

/** @format chart-version */
export type ChartVersion = string;

/** The modules. One that is left out is off. */
export interface ClusterModules {
  /** @default - the cluster has its own pod network */
  readonly networking?: NetworkingConfig;
  /** @default - a secret field that names a store needs an operator and a store of your own */
  readonly externalSecrets?: ExternalSecretsConfig;
  /** @default - Services of the type LoadBalancer get their addresses from the cloud, or none */
  readonly loadBalancer?: LoadBalancerConfig;
  /** @default - no DNS record is written */
  readonly dns?: DnsConfig;
  /** @default - no ingress controller, no cert-manager, and no Ingress for any UI */
  readonly ingress?: IngressConfig;
  /** @default - UIs are open */
  readonly auth?: AuthConfig;
  /** @default - no admission policies */
  readonly policy?: PolicyConfig;
  /** @default - no backups */
  readonly dr?: DisasterRecoveryConfig;
  /** @default - nothing for EKS */
  readonly aws?: AwsConfig;
  /** @default - no Headlamp */
  readonly utilities?: UtilitiesConfig;
  /** @default - no metrics */
  readonly monitoring?: MonitoringConfig;
  /** @default - logs are not collected */
  readonly logging?: LoggingConfig;
  /** @default - no store for traces */
  readonly tracing?: TracingConfig;
}

/** What is installed beside the modules. */
export interface ClusterPlugins {
  readonly metric?: MetricPart;
  readonly grafana?: GrafanaPart;
  readonly policy?: PolicyPart;
  readonly backup?: BackupPart;
  readonly distributedStorage?: DistributedStoragePart;
  readonly flagger?: FlaggerPart;
  readonly submariner?: SubmarinerPart;
  /** @default - none */
  readonly helm?: HelmPluginConfig;
  /** @default - none */
  readonly rancherFleet?: RancherFleetConfig;
  /** @default - none */
  readonly kustomize?: readonly KustomizePluginConfig[];
}

/**
 * One cluster. The fields are those of a furyctl.yaml's `spec.distribution`.
 * @validated
 */
export interface ClusterChartProps {
  /**
   * The labels that selectors match. They are not put on the cluster's objects.
   * @default - none
   */
  readonly labels?: StringMap;
  /**
   * The cluster's Kubernetes version, such as `1.33`. A chart that cannot run on it is an error.
   * @default - not checked
   * @pattern ^v?1\.[0-9]+(\.[0-9]+([-+].*)?)?$
   */
  readonly kubernetesVersion?: string;
  /**
   * The KFD version that a config was written for. It chooses no component; it suggests the Kubernetes version.
   * @default - none
   */
  readonly distributionVersion?: string;
  /**
   * APIs that the cluster has without us, as `group` or `group/Kind`. Once it is given, a component that needs an API
   * which is neither here nor installed is an error.
   * @default - not checked at synth
   */
  readonly apis?: readonly string[];
  /**
   * Versions or ranges by chart name, such as `{ 'cert-manager': 'v1.21.1' }`. Each wins over any other version that a
   * release of that chart is given.
   * @default - each release's own
   */
  readonly charts?: { readonly [name: string]: ChartVersion };
  /** @default - no placement, the default StorageClass, no mirror */
  readonly common?: CommonProps;
  /** @default - none */
  readonly modules?: ClusterModules;
  /** @default - none */
  readonly plugins?: ClusterPlugins;
  /**
   * Rancher Fleet bundles, by name. The cluster gets those that target it.
   * @default - none
   */
  readonly bundles?: { readonly [name: string]: BundleConfig };
  /** @default - bundles know the cluster's name and labels alone */
  readonly bundleContext?: BundleContext;
  /**
   * YAML files and kustomize folders whose objects join those of the modules, so that `customPatches` reaches them.
   * @default - none
   */
  readonly customResources?: readonly string[];
  /** @default - none */
  readonly customPatches?: CustomPatchesConfig;
  /**
   * Software that you run yourself. Each part wins over what a module offers.
   * @default - what the modules offer
   */
  readonly services?: Services;
  /**
   * The hub whose Flux installs this cluster, and which lists it in `drives`. A `Fleet` sets both.
   * @default - the cluster's own Flux pulls its tree
   * @format dns-label
   */
  readonly drivenBy?: string;
  /**
   * The clusters that this one's Flux installs, by name.
   * @default - none
   */
  readonly drives?: DrivenMembers;
  /**
   * The cluster's Cluster object, which is written when Rancher Fleet delivers the tree.
   * @default - in `fleet-default`, with Fleet's own defaults
   */
  readonly rancherCluster?: RancherClusterConfig;
  /**
   * Outside `FleetApp`, whether a literal secret may be written into the chart's file.
   * @default false
   */
  readonly allowLiteralSecrets?: boolean;
}
