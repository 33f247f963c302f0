import type { JsonObject, Placement, PodIdentity } from '../../addon';

/** The cluster's own resolver may see a private zone of the same name, in which a DNS-01 record never appears. */
const PUBLIC_DNS = { dns01RecursiveNameservers: '8.8.8.8:53,1.1.1.1:53', dns01RecursiveNameserversOnly: true };

export function certManagerValues(placement: Placement, publicDns: boolean, identity?: PodIdentity): JsonObject {
  return {
    crds: { enabled: true },
    serviceAccount: identity?.annotations && { annotations: identity.annotations },
    podLabels: identity?.podLabels,
    ...(publicDns && PUBLIC_DNS),
    // Part by part, because the chart accepts global.tolerations and ignores it.
    ...placement,
    cainjector: placement,
    startupapicheck: placement,
    webhook: placement,
  };
}
