import type { JsonObject, KubernetesObject } from '../../addon';
import { HEADLAMP } from './chart';
import type { HeadlampConfig } from './props';

const RBAC = 'rbac.authorization.k8s.io';
const NODE_READER = 'headlamp-node-reader';

/** The roles that the config grants. */
export function accessOf({
  type,
  clusterRole,
  oidcGroup,
  oidcGroupPrefix = 'oidc:',
}: HeadlampConfig): KubernetesObject[] {
  if (type !== 'sso') {
    return clusterRole ? [binding(clusterRole, { kind: 'ServiceAccount', name: HEADLAMP, namespace: HEADLAMP })] : [];
  }
  const group = { apiGroup: RBAC, kind: 'Group', name: `${oidcGroupPrefix}${oidcGroup}` };
  const rules = [{ apiGroups: ['', 'metrics.k8s.io'], resources: ['nodes'], verbs: ['get', 'list', 'watch'] }];
  return [
    binding('view', group),
    { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name: NODE_READER }, rules },
    binding(NODE_READER, group),
  ];
}

/** Kubernetes refuses to change a binding's role, so another role gives another binding. */
function binding(role: string, subject: JsonObject): KubernetesObject {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name: `${HEADLAMP}:${role}` },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: [subject],
  };
}
