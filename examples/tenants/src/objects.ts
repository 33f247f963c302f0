import type { KubernetesObject, StringMap } from 'cdk8s-flotilla/addon';

const RBAC = 'rbac.authorization.k8s.io';

export function roleBinding(namespace: string, role: string, groups: readonly string[]): KubernetesObject {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: { name: `tenant-${role}`, namespace },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: groups.map((name) => ({ apiGroup: RBAC, kind: 'Group', name })),
  };
}

/** Under a quota on requests, Kubernetes refuses a pod that has none, so the LimitRange gives it some. */
export function quotaObjects(namespace: string, hard: StringMap): KubernetesObject[] {
  if (Object.keys(hard).length === 0) return [];
  const metadata = { name: 'tenant', namespace };
  const limits = [{ type: 'Container', defaultRequest: { cpu: '50m', memory: '64Mi' } }];
  return [
    { apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard } },
    { apiVersion: 'v1', kind: 'LimitRange', metadata, spec: { limits } },
  ];
}

/** Denies all incoming traffic except from the namespace itself and from some others. */
export function networkPolicy(namespace: string, others: readonly string[]): KubernetesObject {
  const values = [...new Set([namespace, ...others])].sort();
  const matchExpressions = [{ key: 'kubernetes.io/metadata.name', operator: 'In', values }];
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    // A removed tenant's pods keep running, so their policy must stay too.
    metadata: { name: 'tenant-default', namespace, annotations: { 'flotilla/protect': 'true' } },
    spec: {
      podSelector: {},
      policyTypes: ['Ingress'],
      ingress: [{ from: [{ namespaceSelector: { matchExpressions } }] }],
    },
  };
}
