import {
  type JsonObject,
  type Placement,
  quantityValue,
  type Resources,
  resolveResources,
  shieldFromTpl,
  TOLERATE_ALL,
} from '../../addon';
import type { EtcdService } from './machine-props';
import { etcdValues } from './machines';

export const PROMETHEUS_STORAGE_SIZE = '150Gi';
const PROMETHEUS_RESOURCES: Resources = {
  limits: { cpu: '2000m', memory: '6Gi' },
};

const RBAC_PROXY_RESOURCES = { requests: { cpu: '10m', memory: '20Mi' } };

export interface CollectorOptions {
  /** The value of the label `k8s_cluster` on all that leaves Prometheus. */
  readonly cluster?: string;
  readonly placement: Placement;
  readonly kubeStateMetricsPlacement: Placement;
  readonly resources?: Resources;
  readonly remoteWrite: readonly JsonObject[];
  readonly etcd?: EtcdService;
}

/** What gathers metrics, whether they are stored here or not. */
export function collectorValues(options: CollectorOptions): JsonObject {
  const { cluster, placement, remoteWrite } = options;
  return {
    crds: { enabled: false },
    ...(options.etcd && etcdValues(options.etcd)),
    prometheusOperator: {
      fullnameOverride: 'prometheus-operator',
      ...placement,
      admissionWebhooks: { patch: placement },
    },
    prometheus: {
      prometheusSpec: {
        // By default only objects with this release's label would be read.
        serviceMonitorSelectorNilUsesHelmValues: false,
        podMonitorSelectorNilUsesHelmValues: false,
        probeSelectorNilUsesHelmValues: false,
        ruleSelectorNilUsesHelmValues: false,
        scrapeConfigSelectorNilUsesHelmValues: false,
        externalLabels: cluster === undefined ? undefined : { k8s_cluster: shieldFromTpl(cluster) },
        resources: resolveResources(PROMETHEUS_RESOURCES, options.resources),
        remoteWrite: remoteWrite.length > 0 ? shieldFromTpl(remoteWrite) : undefined,
        ...placement,
      },
    },
    'kube-state-metrics': { fullnameOverride: 'kube-state-metrics', ...options.kubeStateMetricsPlacement },
    nodeExporter: { operatingSystems: { aix: { enabled: false }, darwin: { enabled: false } } },
    'prometheus-node-exporter': {
      fullnameOverride: 'node-exporter',
      tolerations: TOLERATE_ALL,
      // It is on the node's network, where it would answer anyone. The chart's ports are ones that other agents use.
      kubeRBACProxy: { enabled: true, port: 19100, proxyEndpointsPort: 19101, resources: RBAC_PROXY_RESOURCES },
      prometheus: {
        monitor: {
          scheme: 'https',
          bearerTokenFile: '/var/run/secrets/kubernetes.io/serviceaccount/token',
          // The proxy makes its own certificate at each start.
          tlsConfig: { insecureSkipVerify: true },
          // The adapter finds a node's usage by this label.
          relabelings: [{ action: 'replace', sourceLabels: ['__meta_kubernetes_pod_node_name'], targetLabel: 'node' }],
        },
      },
    },
  };
}

/** The chart leaves on what an agent cannot serve. */
export const AGENT_VALUES: JsonObject = {
  prometheus: { agentMode: true },
  alertmanager: { enabled: false },
  grafana: { enabled: false },
  defaultRules: { create: false },
};

export interface StorageOptions {
  readonly retentionTime?: string;
  readonly retentionSize?: string;
  readonly storageSize?: string;
}

export function storingValues(
  options: StorageOptions,
  storageClassName: string | undefined,
  externalUrl: string | undefined,
): JsonObject {
  const {
    retentionTime = '30d',
    storageSize = PROMETHEUS_STORAGE_SIZE,
    retentionSize = retentionSizeFor(storageSize),
  } = options;
  const claim = { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: storageSize } } };
  return {
    prometheus: {
      prometheusSpec: {
        retention: retentionTime,
        retentionSize,
        storageSpec: { volumeClaimTemplate: { spec: claim } },
        externalUrl,
      },
    },
  };
}

/** A fifth of the volume stays free for compaction. Prometheus's MB and GB are powers of two. */
function retentionSizeFor(storageSize: string): string {
  const megabytes = Math.max(1, Math.floor((quantityValue(storageSize) * 4) / 5 / 2 ** 20));
  if (megabytes >= 120 * 1024) return '120GB';
  return megabytes % 1024 === 0 ? `${megabytes / 1024}GB` : `${megabytes}MB`;
}
