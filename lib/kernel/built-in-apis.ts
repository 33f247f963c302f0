import { groupOf } from './kubernetes';

/** The stable kinds of Kubernetes 1.28 and later. A star marks those that have no namespace. */
const KINDS: Readonly<Record<string, string>> = {
  v1: 'ConfigMap Endpoints Event LimitRange *Namespace *Node *PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount',
  'admissionregistration.k8s.io/v1': '*MutatingWebhookConfiguration *ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': '*CustomResourceDefinition',
  'apiregistration.k8s.io/v1': '*APIService',
  'apps/v1': 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet',
  'autoscaling/v1': 'HorizontalPodAutoscaler',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'batch/v1': 'CronJob Job',
  'certificates.k8s.io/v1': '*CertificateSigningRequest',
  'coordination.k8s.io/v1': 'Lease',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'networking.k8s.io/v1': 'Ingress *IngressClass NetworkPolicy',
  'node.k8s.io/v1': '*RuntimeClass',
  'policy/v1': 'PodDisruptionBudget',
  'rbac.authorization.k8s.io/v1': '*ClusterRole *ClusterRoleBinding Role RoleBinding',
  'scheduling.k8s.io/v1': '*PriorityClass',
  'storage.k8s.io/v1': '*CSIDriver *CSINode CSIStorageCapacity *StorageClass *VolumeAttachment',
};

/** Groups whose kinds and versions still change from one Kubernetes release to the next. */
const GROWING_GROUPS = ['admissionregistration.k8s.io', 'flowcontrol.apiserver.k8s.io', 'resource.k8s.io'];

const ENTRIES = Object.entries(KINDS).flatMap(([apiVersion, kinds]) =>
  kinds.split(' ').map((kind) => ({ apiVersion, kind: kind.replace('*', ''), clusterScoped: kind.startsWith('*') })),
);
const GROUPS = new Set([...ENTRIES.map(groupOf), ...GROWING_GROUPS]);
const CLUSTER_SCOPED = new Set([
  ...ENTRIES.filter((entry) => entry.clusterScoped).map((entry) => `${groupOf(entry)}/${entry.kind}`),
  'resource.k8s.io/DeviceClass',
]);

/** Whether a cluster that runs Flux serves the group before the tree is applied. */
export function isBuiltInGroup(group: string): boolean {
  return GROUPS.has(group) || group.endsWith('.toolkit.fluxcd.io');
}

export function isBuiltInClusterScoped(api: string): boolean {
  return CLUSTER_SCOPED.has(api) || /^(admissionregistration|flowcontrol\.apiserver)\.k8s\.io\//.test(api);
}

/** The version and scope of a built-in kind, by its name alone. */
export function builtInKind(
  kind: string,
): { readonly apiVersion: string; readonly clusterScoped: boolean } | undefined {
  return ENTRIES.findLast((entry) => entry.kind === kind);
}
