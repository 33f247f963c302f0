// Updates of one object each. A conformance test asks a real API server which of them it refuses.
import { deepMerge } from '../../lib/base/json';
import { crdOf, OBJECTS } from './commits';

type Update = [name: string, before: any, after: any];

const object = (apiVersion: string, kind: string, rest: object, namespace: string | null = 'web'): any => ({
  apiVersion,
  kind,
  metadata: { name: 'x', namespace: namespace ?? undefined },
  ...rest,
});
const update = (name: string, before: any, change: any): Update => [name, before, deepMerge(before, change)];

const server = OBJECTS.server('x');
const { selector, template } = server.spec;
const relabelled = {
  spec: { selector: { matchLabels: { app: 'y' } }, template: { metadata: { labels: { app: 'y' } } } },
};
const workload = (kind: string) => object('apps/v1', kind, { spec: { selector, template } });
const job = object('batch/v1', 'Job', { spec: { template: { spec: { ...template.spec, restartPolicy: 'Never' } } } });
const service = object('v1', 'Service', { spec: { ports: [{ port: 80 }] } });
const storageClass = object('storage.k8s.io/v1', 'StorageClass', { provisioner: 'example.com/a' }, null);
const priority = object('scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }, null);
const crd = crdOf('example.com');
const [version] = crd.spec.versions;
const [claimTemplate] = server.spec.volumeClaimTemplates;

export const REFUSED_UPDATES: Update[] = [
  ...['Deployment', 'DaemonSet', 'ReplicaSet', 'StatefulSet'].map((kind) =>
    update(`a ${kind}'s selector`, workload(kind), relabelled),
  ),
  update("a StatefulSet's Service", server, { spec: { serviceName: 'y' } }),
  update("a StatefulSet's order", server, { spec: { podManagementPolicy: 'Parallel' } }),
  update('a claim template', server, {
    spec: { volumeClaimTemplates: [deepMerge(claimTemplate, { metadata: { labels: { version: '2' } } })] },
  }),
  update("a Job's template", job, {
    spec: { template: { spec: { containers: [{ name: 'main', image: 'server:2' }] } } },
  }),
  update("a PVC's access modes", OBJECTS.claim('x'), { spec: { accessModes: ['ReadWriteMany'] } }),
  update("a PVC's volume mode", OBJECTS.claim('x'), { spec: { volumeMode: 'Block' } }),
  update("a binding's role", OBJECTS.binding('x'), { roleRef: { name: 'view' } }),
  update('a Service that becomes headless', service, { spec: { clusterIP: 'None' } }),
  update("a Secret's type", object('v1', 'Secret', { stringData: { a: 'b' } }), { type: 'example.com/token' }),
  update('an immutable ConfigMap', object('v1', 'ConfigMap', { immutable: true, data: { a: '1' } }), {
    data: { a: '2' },
  }),
  update("a StorageClass's parameters", storageClass, { parameters: { type: 'ssd' } }),
  update("a StorageClass's reclaim policy", storageClass, { reclaimPolicy: 'Retain' }),
  update("a PriorityClass's value", priority, { value: 2 }),
  update(
    "an IngressClass's controller",
    object('networking.k8s.io/v1', 'IngressClass', { spec: { controller: 'example.com/a' } }, null),
    { spec: { controller: 'example.com/b' } },
  ),
  update("a CRD's scope", crd, { spec: { scope: 'Cluster' } }),
  update("a CRD's stored version", crd, { spec: { versions: [{ ...version, name: 'v2' }] } }),
];

export const ALLOWED_UPDATES: Update[] = [
  update('a default that is spelled out', server, { spec: { podManagementPolicy: 'OrderedReady' } }),
  update("a Deployment's template", workload('Deployment'), {
    spec: { template: { metadata: { labels: { a: 'b' } } } },
  }),
  update("a Service's type", service, { spec: { type: 'NodePort' } }),
  update("a StorageClass's expansion", storageClass, { allowVolumeExpansion: true }),
  update('a new stored version beside the old one', crd, {
    spec: {
      versions: [
        { ...version, storage: false },
        { ...version, name: 'v2' },
      ],
    },
  }),
];
