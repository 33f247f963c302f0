import { type JsonObject, mergePatch, OPTIONAL_PATCH, type Placement } from '../../addon';

export function gatekeeperValues(placement: Placement): JsonObject {
  return {
    controllerManager: placement,
    audit: placement,
    // Flux would remove the Namespace labels that this Job sets, so we set them on the Namespace ourselves.
    postInstall: { ...placement, labelNamespace: { enabled: false } },
    // Flux upgrades the CRDs.
    upgradeCRDs: { enabled: false },
  };
}

export const IGNORE_LABEL = 'admission.gatekeeper.sh/ignore';

/**
 * The webhook that guards the label fails closed. It objects to nothing else, so it gets only the Namespaces that have
 * the label: while Gatekeeper is down it would refuse ours too, and the unit that repairs it waits for those.
 */
export function labelledNamespacesOnly(): JsonObject {
  const objectSelector = { matchExpressions: [{ key: IGNORE_LABEL, operator: 'Exists' }] };
  const webhooks = [{ name: 'check-ignore-label.gatekeeper.sh', objectSelector }];
  const patch = mergePatch({ kind: 'ValidatingWebhookConfiguration' }, { webhooks });
  return { ...patch, patch: OPTIONAL_PATCH + patch.patch };
}
