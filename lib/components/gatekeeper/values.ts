import type { JsonObject, Placement } from '../../addon';

export function gatekeeperValues(placement: Placement): JsonObject {
  return {
    controllerManager: placement,
    audit: placement,
    // Flux would remove the Namespace labels that this Job sets, so we set them on the Namespace ourselves.
    postInstall: { ...placement, labelNamespace: { enabled: false } },
    // Flux upgrades the CRDs.
    upgradeCRDs: { enabled: false },
    // Failing closed, it would refuse our Namespaces while it is down, and the unit that repairs it waits for those.
    validatingWebhookCheckIgnoreFailurePolicy: 'Ignore',
  };
}
