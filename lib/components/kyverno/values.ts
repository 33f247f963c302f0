import type { JsonObject, Placement } from '../../addon';

export function notIn(namespaces: readonly string[]): JsonObject {
  return { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: namespaces }] };
}

export function kyvernoValues(placement: Placement, exempt: readonly string[]): JsonObject {
  return {
    fullnameOverride: 'kyverno',
    global: placement,
    admissionController: { replicas: 3 },
    backgroundController: { replicas: 2 },
    cleanupController: { replicas: 2 },
    reportsController: { replicas: 2 },
    // Exempt at the webhook, these namespaces are safe from users' own policies and from Kyverno being down.
    config: { webhooks: { namespaceSelector: notIn(exempt) } },
  };
}

export function policiesValues(names: readonly string[], action: string, exempt: readonly string[]): JsonObject {
  return {
    podSecurityStandard: 'custom',
    podSecurityPolicies: names,
    validationFailureAction: action,
    // Background scans pass no webhook, and would report our own pods.
    vpolExclude: { excludeNamespaces: exempt },
  };
}
