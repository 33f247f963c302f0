import { groupOf } from '../../kernel/kubernetes';
import { STABLE_KINDS } from './schema';

/** The oldest minor version of Kubernetes that a cluster is taken to have, if it declares none. */
export const OLDEST_MINOR = 28;

type Row = readonly [apiVersion: string, kinds: string, deprecated: number, removed: number];

/** The beta APIs that clusters served by default, by minor version. A later one is off unless a cluster enables it. */
const BETA: readonly Row[] = [
  ['admissionregistration.k8s.io/v1beta1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration', 16, 22],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 16, 22],
  ['apiregistration.k8s.io/v1beta1', 'APIService', 19, 22],
  ['apps/v1beta1', 'ControllerRevision Deployment StatefulSet', 8, 16],
  ['apps/v1beta2', 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet', 9, 16],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', 22, 25],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 23, 26],
  ['batch/v1beta1', 'CronJob', 21, 25],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', 19, 22],
  ['coordination.k8s.io/v1beta1', 'Lease', 19, 22],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', 21, 25],
  ['events.k8s.io/v1beta1', 'Event', 22, 25],
  ['extensions/v1beta1', 'DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet', 9, 16],
  ['extensions/v1beta1', 'Ingress', 14, 22],
  ['flowcontrol.apiserver.k8s.io/v1beta1', 'FlowSchema PriorityLevelConfiguration', 23, 26],
  ['flowcontrol.apiserver.k8s.io/v1beta2', 'FlowSchema PriorityLevelConfiguration', 26, 29],
  ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema PriorityLevelConfiguration', 29, 32],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', 19, 22],
  ['node.k8s.io/v1beta1', 'RuntimeClass', 22, 25],
  ['policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy', 21, 25],
  ['rbac.authorization.k8s.io/v1beta1', 'ClusterRole ClusterRoleBinding Role RoleBinding', 17, 22],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', 14, 22],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', 19, 22],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 24, 27],
];

/** Beta APIs that a cluster had to enable, and that are gone or going. */
const OPT_IN: readonly Row[] = [
  ['admissionregistration.k8s.io/v1beta1', 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding', 31, 34],
  ['networking.k8s.io/v1beta1', 'IPAddress ServiceCIDR', 34, 37],
  ['storage.k8s.io/v1beta1', 'VolumeAttributesClass', 34, 37],
];

/** The stable APIs that came after the oldest version, by `group/version` or with the kind. */
const SINCE: Readonly<Record<string, number>> = {
  'flowcontrol.apiserver.k8s.io/v1': 29,
  'admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy': 30,
  'admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding': 30,
  'networking.k8s.io/v1/IPAddress': 33,
  'networking.k8s.io/v1/ServiceCIDR': 33,
  'resource.k8s.io/v1': 34,
  'storage.k8s.io/v1/VolumeAttributesClass': 34,
  'admissionregistration.k8s.io/v1/MutatingAdmissionPolicy': 36,
  'admissionregistration.k8s.io/v1/MutatingAdmissionPolicyBinding': 36,
};

/** When Kubernetes serves a built-in kind in one version. The numbers are minor versions. */
export interface Lifetime {
  readonly apiVersion: string;
  readonly kind: string;
  readonly since: number;
  readonly deprecated?: number;
  readonly removed?: number;
  readonly optIn?: boolean;
}

function lifetimesOf([apiVersion, kinds, deprecated, removed]: Row): Lifetime[] {
  return kinds.split(' ').map((kind) => ({ apiVersion, kind, since: 0, deprecated, removed }));
}

export const LIFETIMES: readonly Lifetime[] = [
  ...STABLE_KINDS.map((api): Lifetime => {
    const [apiVersion, kind] = [api.slice(0, api.lastIndexOf('/')), api.slice(api.lastIndexOf('/') + 1)];
    return {
      apiVersion,
      kind,
      since: SINCE[api] ?? SINCE[apiVersion] ?? 0,
      deprecated: api === 'v1/Endpoints' ? 33 : undefined,
    };
  }),
  ...BETA.flatMap(lifetimesOf),
  ...OPT_IN.flatMap(lifetimesOf).map((one) => ({ ...one, optIn: true })),
];

const GROUPS = new Set(LIFETIMES.map(groupOf));

export function isKubernetesGroup(group: string): boolean {
  return GROUPS.has(group);
}

export function isServed({ since, removed = Number.POSITIVE_INFINITY, optIn }: Lifetime, minor: number): boolean {
  return !optIn && since <= minor && minor < removed;
}

/** The minor number of a version such as `v1.34.2`. */
export function minorOf(version: string | undefined): number | undefined {
  return version === undefined ? undefined : Number(version.split('.')[1]);
}
