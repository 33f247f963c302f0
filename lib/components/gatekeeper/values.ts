import type { JsonObject, Placement } from '../../addon';

export function gatekeeperValues(placement: Placement): JsonObject {
  return {
    controllerManager: placement,
    audit: placement,
    // Flux would take the labels that this Job sets off the Namespace again, so the Namespace has them from us.
    postInstall: { ...placement, labelNamespace: { enabled: false } },
    // Flux upgrades the CRDs.
    upgradeCRDs: { enabled: false },
    // Failing closed, it would refuse our Namespaces while it is down, and the unit that repairs it waits for those.
    validatingWebhookCheckIgnoreFailurePolicy: 'Ignore',
  };
}
