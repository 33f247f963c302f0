import type { JsonObject } from '../base/json';
import type { StringMap } from '../kernel/kubernetes';
import type { Toleration } from '../kernel/placement';

/** For what must run on every node, whatever its taints. */
export const TOLERATE_ALL: readonly Toleration[] = [{ operator: 'Exists' }];

export const LINUX_NODES: StringMap = { 'kubernetes.io/os': 'linux' };

/** The affinity that keeps pods on control-plane nodes. A managed cluster has none, and so runs none of them. */
export const ON_CONTROL_PLANE: JsonObject = {
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: ['control-plane', 'master'].map((role) => ({
        matchExpressions: [{ key: `node-role.kubernetes.io/${role}`, operator: 'Exists' }],
      })),
    },
  },
};

/** The affinity that spreads pods over nodes where there are enough. */
export function preferApart(matchLabels: StringMap): JsonObject {
  const podAffinityTerm = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels } };
  return { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm }] } };
}

/** For a chart that forbids two of a Deployment's pods on a node: an update that adds one first could wait forever. */
export const REPLACE_IN_PLACE: JsonObject = { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };

/** Why `flotilla diff` stops at another size or class of a StatefulSet's volumes. */
export const CLAIMS_ARE_FIXED =
  'Kubernetes cannot change the volumes of a StatefulSet. To grow them, edit each claim, then delete the StatefulSet with --cascade=orphan. Another class takes new, empty volumes.';
