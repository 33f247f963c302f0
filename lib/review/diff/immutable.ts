import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, type JsonValue, stringAt, valueAt } from '../../base/json';
import { kubectl } from '../../engines/removal';
import { apiOf, describeObject, type KubernetesObject } from '../../kernel/kubernetes';
import type { Destruction } from './model';
import type { ObjectChange } from './objects';
import { showValue } from './show';
import { joinPath } from './values';

const SELECTOR = { 'spec.selector': null };
const ROLE = { 'roleRef.kind': null, 'roleRef.name': null };

/** The fields that the API server lets no update change, each with its default. A test holds them to a real one. */
const IMMUTABLE: Readonly<Record<string, JsonObject>> = {
  '/PersistentVolumeClaim': { 'spec.accessModes': null, 'spec.volumeMode': 'Filesystem', ...SELECTOR },
  '/Secret': { type: 'Opaque' },
  'apiextensions.k8s.io/CustomResourceDefinition': { 'spec.scope': null },
  'apps/DaemonSet': SELECTOR,
  'apps/Deployment': SELECTOR,
  'apps/ReplicaSet': SELECTOR,
  'apps/StatefulSet': {
    ...SELECTOR,
    'spec.serviceName': '',
    'spec.podManagementPolicy': 'OrderedReady',
    'spec.volumeClaimTemplates': [],
  },
  'batch/Job': { 'spec.template': null, 'spec.completionMode': 'NonIndexed' },
  'networking.k8s.io/IngressClass': { 'spec.controller': null },
  'rbac.authorization.k8s.io/ClusterRoleBinding': ROLE,
  'rbac.authorization.k8s.io/RoleBinding': ROLE,
  'scheduling.k8s.io/PriorityClass': { value: 0, preemptionPolicy: 'PreemptLowerPriority' },
  'storage.k8s.io/StorageClass': {
    provisioner: null,
    parameters: {},
    reclaimPolicy: 'Delete',
    volumeBindingMode: 'Immediate',
  },
};

/** An update that the API server would refuse. */
export function refusedUpdates({ unit, before, object, fields }: ObjectChange): Destruction[] {
  // With this annotation Flux replaces the object by itself.
  if (!before || object.metadata.annotations?.['kustomize.toolkit.fluxcd.io/force'] === 'enabled') return [];
  return Object.entries(immutableFields(before, object)).flatMap(([name, byDefault]): Destruction[] => {
    const [was, is] = [before, object].map((one) => valueAt(one, ...name.split('.')) ?? byDefault);
    const first = fields.find(({ path }) => joinPath(path).startsWith(name));
    if (!first || isDeepStrictEqual(was, is)) return [];
    const isShown = (object.kind !== 'Secret' || name === 'type') && !name.endsWith('template');
    const what = isShown ? `${joinPath(first.path)} ${showValue(first.before)} -> ${showValue(first.after)}` : name;
    return [
      {
        unit,
        change: `an immutable field changes: ${describeObject(object)} ${what}`,
        consequence: 'The API server refuses the update, and the unit gets no further until the object is replaced.',
        cleanUp: [`Keep the old value, or ${replacement(object)}`],
      },
    ];
  });
}

function immutableFields(before: KubernetesObject, after: KubernetesObject): Record<string, JsonValue | undefined> {
  const addresses = [before, after].map((one) => stringAt(one, 'spec', 'clusterIP'));
  // An address that the new manifest leaves out stays as it is.
  const isReaddressed = apiOf(after) === '/Service' && Boolean(addresses[1]) && addresses[0] !== addresses[1];
  return {
    ...IMMUTABLE[apiOf(after)],
    ...(isReaddressed && { 'spec.clusterIP': null }),
    ...(before.immutable === true && { data: {}, stringData: {}, binaryData: {}, immutable: false }),
  };
}

function replacement(object: KubernetesObject): string {
  if (/^(PersistentVolumeClaim|CustomResourceDefinition)$/.test(object.kind)) {
    return 'copy its data to an object of another name.';
  }
  const keepsPods = object.kind === 'StatefulSet' ? ['--cascade=orphan'] : [];
  return `after the push run: ${kubectl('delete', object, ...keepsPods)}`;
}
