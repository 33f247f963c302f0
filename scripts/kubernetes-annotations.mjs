// What Kubernetes' OpenAPI document says and TypeScript's types cannot. A conformance test holds it to an API server's.

/** By the fields that identify an item, the lists in which no two items may agree. No field stands for the whole item. */
const UNIQUE = {
  name: {
    AdmissionregistrationV1MutatingWebhook: 'matchConditions',
    AdmissionregistrationV1MutatingWebhookConfiguration: 'webhooks',
    AdmissionregistrationV1ValidatingAdmissionPolicySpec: 'matchConditions variables',
    AdmissionregistrationV1ValidatingWebhook: 'matchConditions',
    AdmissionregistrationV1ValidatingWebhookConfiguration: 'webhooks',
    CoreV1Container: 'env',
    CoreV1EphemeralContainer: 'env',
    CoreV1PodSpec:
      'containers ephemeralContainers imagePullSecrets initContainers resourceClaims schedulingGates volumes',
    CoreV1ResourceRequirements: 'claims',
    CoreV1ServiceAccount: 'secrets',
    StorageV1CSINodeSpec: 'drivers',
  },
  'containerPort protocol': { CoreV1Container: 'ports', CoreV1EphemeralContainer: 'ports' },
  devicePath: { CoreV1Container: 'volumeDevices', CoreV1EphemeralContainer: 'volumeDevices' },
  mountPath: { CoreV1Container: 'volumeMounts', CoreV1EphemeralContainer: 'volumeMounts' },
  ip: { CoreV1PodSpec: 'hostAliases' },
  'topologyKey whenUnsatisfiable': { CoreV1PodSpec: 'topologySpreadConstraints' },
  'port protocol': { CoreV1ServiceSpec: 'ports' },
  uid: { MetaV1ObjectMeta: 'ownerReferences' },
  '': {
    AdmissionregistrationV1ValidatingAdmissionPolicyBindingSpec: 'validationActions',
    BatchV1PodFailurePolicyOnExitCodesRequirement: 'values',
    CoreV1ContainerRestartRuleOnExitCodes: 'values',
    CoreV1NodeSpec: 'podCIDRs',
    DiscoveryV1Endpoint: 'addresses',
    FlowcontrolV1NonResourcePolicyRule: 'nonResourceURLs verbs',
    FlowcontrolV1ResourcePolicyRule: 'apiGroups namespaces resources verbs',
    MetaV1ObjectMeta: 'finalizers',
    StorageV1CSIDriverSpec: 'volumeLifecycleModes',
  },
};

const BASE64 = {
  AdmissionregistrationV1WebhookClientConfig: 'caBundle',
  ApiextensionsV1WebhookClientConfig: 'caBundle',
  ApiregistrationV1APIServiceSpec: 'caBundle',
  CertificatesV1CertificateSigningRequestSpec: 'request',
  CoreV1ConfigMap: 'binaryData',
  CoreV1Secret: 'data',
};

/** Adds the above to the definitions, with the ports' ranges and default protocol. */
export function annotate(definitions) {
  const fieldsOf = (table) =>
    Object.entries(table).flatMap(([type, names]) =>
      names.split(' ').map((name) => definitions[type].properties[name]),
    );
  for (const [keys, table] of Object.entries(UNIQUE)) {
    for (const list of fieldsOf(table)) {
      list['x-kubernetes-list-type'] = keys ? 'map' : 'set';
      if (keys) list['x-kubernetes-list-map-keys'] = keys.split(' ');
    }
  }
  for (const field of fieldsOf(BASE64)) (field.additionalProperties ?? field).format = 'byte';
  for (const field of fieldsOf({ CoreV1ContainerPort: 'protocol', CoreV1ServicePort: 'protocol' }))
    field.default = 'TCP';
  for (const field of fieldsOf({ CoreV1ContainerPort: 'containerPort', CoreV1ServicePort: 'port' })) {
    Object.assign(field, { minimum: 1, maximum: 65535 });
  }
}
