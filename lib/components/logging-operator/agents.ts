import type { Construct } from 'constructs';
import {
  environmentOf,
  type JsonObject,
  type KubernetesObject,
  LINUX_NODES,
  ON_CONTROL_PLANE,
  type Placement,
  type PodIdentity,
  preferApart,
  profileOf,
  type Resources,
  resolveResources,
  resourcesFor,
  servicesOf,
  TOLERATE_ALL,
  useImage,
  usePullSecrets,
} from '../../addon';
import { BUFFER_VOLUME } from './buffers';
import { AGENT_IMAGES, LOGGING_API, LOGGING_NAMESPACE, TAILERS_API } from './chart';
import { ERRORS_OUTPUT } from './outputs';

/** The name of the Logging and of its FluentbitAgent. */
export const LOGGING = 'infra';

/** What the user has set in place of the profile's sizes. */
export interface AgentSizes {
  readonly fluentd?: { readonly replicas?: number; readonly resources?: Resources };
  readonly fluentbit?: { readonly resources?: Resources };
}

function imageSpec(scope: Construct, image: string, imagePullSecrets?: readonly JsonObject[]): JsonObject {
  const { repository, tag } = useImage(scope, image);
  return { repository, tag, imagePullSecrets };
}

/** Only the port: the operator's own monitors would make it need Prometheus's CRDs. */
function metricsOf(scope: Construct): JsonObject | undefined {
  return servicesOf(scope).metrics && { enabled: true };
}

/** Fluentd, which filters logs and buffers them on its volumes until an output takes them. */
export function logging(
  scope: Construct,
  placement: Placement,
  size: AgentSizes['fluentd'],
  envVars: readonly JsonObject[] | undefined,
  identity: PodIdentity | undefined,
  extraVolumes?: readonly JsonObject[],
): KubernetesObject {
  const claim = {
    storageClassName: environmentOf(scope).common.storageClass,
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: BUFFER_VOLUME } },
  };
  return {
    apiVersion: LOGGING_API,
    kind: 'Logging',
    metadata: { name: LOGGING },
    spec: {
      controlNamespace: LOGGING_NAMESPACE,
      errorOutputRef: ERRORS_OUTPUT,
      enableRecreateWorkloadOnImmutableFieldChange: true,
      fluentd: {
        ...placement,
        affinity: preferApart({ 'app.kubernetes.io/name': 'fluentd', 'app.kubernetes.io/component': 'fluentd' }),
        image: imageSpec(scope, AGENT_IMAGES.fluentd, usePullSecrets(scope, LOGGING_NAMESPACE)),
        configReloaderImage: imageSpec(scope, AGENT_IMAGES.configReloader),
        scaling: size?.replicas === undefined ? undefined : { replicas: size.replicas },
        resources: resolveResources({ limits: { cpu: '2000m', memory: '1500Mi' } }, size?.resources),
        bufferStorageVolume: { pvc: { spec: claim } },
        envVars,
        serviceAccount: identity?.annotations && { metadata: { annotations: identity.annotations } },
        extraVolumes,
        metrics: metricsOf(scope),
      },
    },
  };
}

/** Fluent Bit, which reads the containers' logs on every node. */
export function fluentbitAgent(scope: Construct, size: AgentSizes['fluentbit']): KubernetesObject {
  return {
    apiVersion: LOGGING_API,
    kind: 'FluentbitAgent',
    metadata: { name: LOGGING },
    spec: {
      nodeSelector: LINUX_NODES,
      tolerations: TOLERATE_ALL,
      image: imageSpec(scope, AGENT_IMAGES.fluentBit, usePullSecrets(scope, LOGGING_NAMESPACE)),
      inputTail: { Ignore_Older: '86400s', Mem_Buf_Limit: '150MB' },
      // Under Docker it would merge a JSON line's keys into the record, beside the pod's metadata.
      filterKubernetes: { Merge_Log: 'Off' },
      // Otherwise what is on its way to a Fluentd that stops is lost.
      forwardOptions: { Require_ack_response: true },
      // On the node, so that a new pod goes on where the last one stopped.
      positiondb: { hostPath: { path: '/var/log/infra-fluentbit-pos' } },
      resources: resolveResources({ limits: { cpu: '200m', memory: '300M' } }, size?.resources),
      metrics: metricsOf(scope),
    },
  };
}

/** Pods that print events and nodes' logs, where Fluent Bit then finds them. */
export function tailers(scope: Construct, placement: Placement): KubernetesObject[] {
  const imagePullSecrets = usePullSecrets(scope, LOGGING_NAMESPACE);
  const image = imageSpec(scope, AGENT_IMAGES.fluentBit);
  const containerOverrides = { resources: resourcesFor(profileOf(scope), '10m', '32Mi') };
  const journals = (...units: string[]): JsonObject => ({
    systemdTailers: units.map((unit) => ({
      name: unit,
      systemdFilter: `${unit}.service`,
      maxEntries: 100,
      image,
      containerOverrides,
    })),
  });
  const hostTailer = (name: string, reads: JsonObject, affinity?: JsonObject): KubernetesObject => ({
    apiVersion: TAILERS_API,
    kind: 'HostTailer',
    metadata: { name, namespace: LOGGING_NAMESPACE },
    spec: {
      ...reads,
      workloadOverrides: { nodeSelector: LINUX_NODES, tolerations: TOLERATE_ALL, affinity, imagePullSecrets },
    },
  });
  const auditLog = {
    name: 'audit',
    path: '/var/log/kubernetes/kube-apiserver-audit.log',
    buffer_max_size: '256k',
    containerOverrides,
    image,
  };
  return [
    {
      apiVersion: TAILERS_API,
      kind: 'EventTailer',
      metadata: { name: 'kubernetes' },
      spec: {
        controlNamespace: LOGGING_NAMESPACE,
        image: imageSpec(scope, AGENT_IMAGES.eventRouter, imagePullSecrets),
        containerOverrides,
        workloadOverrides: placement.nodeSelector || placement.tolerations ? placement : undefined,
      },
    },
    hostTailer('audit', { fileTailers: [auditLog] }, ON_CONTROL_PLANE),
    hostTailer('systemd-common', journals('docker', 'containerd', 'kubelet', 'ssh')),
    hostTailer('systemd-etcd', journals('etcd'), ON_CONTROL_PLANE),
  ];
}
