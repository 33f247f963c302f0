import type { JsonObject, Placement } from '../../addon';

export function kyvernoValues(placement: Placement): JsonObject {
  return {
    fullnameOverride: 'kyverno',
    global: placement,
  };
}

/** Exempt at the webhook, these namespaces are safe from users' own policies and from Kyverno being down. */
export function exemptionValues(exempt: readonly string[], oldChart = false): JsonObject {
  const matchExpressions = [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: exempt }];
  const webhook = { namespaceSelector: { matchExpressions } };
  return { config: { webhooks: oldChart ? [webhook] : webhook } };
}

export function policiesValues(names: readonly string[], action: string, exempt: readonly string[]): JsonObject {
  return {
    podSecurityStandard: 'custom',
    podSecurityPolicies: names,
    validationFailureAction: action,
    // Background scans bypass the webhook's exemptions, and would report our own pods.
    vpolExclude: { excludeNamespaces: exempt },
  };
}
