import { groupOf } from '../kernel/kubernetes';

/** Which lists of a kind merge item by item. Lists that are not named here are replaced. */
export interface MergeRules {
  /** The fields that identify an item of this list; none for a list of scalars that merges as a set. */
  readonly keys?: readonly string[];
  /** Rules for the fields of this map, or of this list's items. */
  readonly fields?: Readonly<Record<string, MergeRules>>;
}

const BY_NAME: MergeRules = { keys: ['name'] };
const METADATA: MergeRules = { fields: { finalizers: { keys: [] }, ownerReferences: { keys: ['uid'] } } };
const CONTAINERS: MergeRules = {
  keys: ['name'],
  fields: {
    env: BY_NAME,
    ports: { keys: ['containerPort', 'protocol'] },
    volumeMounts: { keys: ['mountPath'] },
    volumeDevices: { keys: ['devicePath'] },
  },
};
const POD = resource({
  containers: CONTAINERS,
  initContainers: CONTAINERS,
  ephemeralContainers: CONTAINERS,
  imagePullSecrets: BY_NAME,
  volumes: BY_NAME,
  hostAliases: { keys: ['ip'] },
  topologySpreadConstraints: { keys: ['topologyKey', 'whenUnsatisfiable'] },
});
const WORKLOAD = resource({ template: POD });
const WEBHOOKS: MergeRules = { fields: { metadata: METADATA, webhooks: BY_NAME } };

const BY_KIND: Readonly<Record<string, MergeRules>> = {
  Pod: POD,
  PodTemplate: { fields: { metadata: METADATA, template: POD } },
  Deployment: WORKLOAD,
  StatefulSet: WORKLOAD,
  DaemonSet: WORKLOAD,
  ReplicaSet: WORKLOAD,
  ReplicationController: WORKLOAD,
  Job: WORKLOAD,
  CronJob: resource({ jobTemplate: WORKLOAD }),
  Service: resource({ ports: { keys: ['port', 'protocol'] } }),
  ServiceAccount: { fields: { metadata: METADATA, secrets: BY_NAME } },
  MutatingWebhookConfiguration: WEBHOOKS,
  ValidatingWebhookConfiguration: WEBHOOKS,
};

const BUILT_IN_GROUP =
  /^(|apps|batch|policy|autoscaling|(admissionregistration|apiextensions|networking|rbac\.authorization|scheduling|storage)\.k8s\.io)$/;

function resource(spec: MergeRules['fields']): MergeRules {
  return { fields: { metadata: METADATA, spec: { fields: spec } } };
}

/** kustomize knows the built-in kinds alone, so every list of a custom resource is replaced. */
export function mergeRulesOf(object: { readonly apiVersion: string; readonly kind: string }): MergeRules {
  if (!BUILT_IN_GROUP.test(groupOf(object))) return {};
  return BY_KIND[object.kind] ?? resource({});
}
