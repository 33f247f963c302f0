import { type HostPort, type JsonObject, type Placement, TOLERATE_ALL } from '../../addon';

export interface CiliumSettings {
  readonly placement: Placement;
  readonly podCidr: string;
  readonly maskSize: number;
  readonly hubble: boolean;
  /** The API server, on a cluster with no kube-proxy. */
  readonly directApi?: HostPort;
}

/** Metrics are always on, so that turning monitoring on or off restarts no agent. */
export function ciliumValues({ placement, podCidr, maskSize, hubble, directApi }: CiliumSettings): JsonObject {
  return {
    ipam: {
      mode: 'cluster-pool',
      operator: { clusterPoolIPv4PodCIDRList: [podCidr], clusterPoolIPv4MaskSize: maskSize },
    },
    ...(directApi && { kubeProxyReplacement: 'true', k8sServiceHost: directApi.host, k8sServicePort: directApi.port }),
    rollOutCiliumPods: true,
    prometheus: { enabled: true },
    // Envoy's metrics can listen only on every address of the node.
    envoy: { prometheus: { enabled: false }, rollOutPods: true },
    operator: {
      rollOutPods: true,
      nodeSelector: placement.nodeSelector,
      // No node is ready until it runs.
      tolerations: TOLERATE_ALL,
    },
    hubble: hubble
      ? {
          metrics: { enabled: ['dns', 'drop', 'tcp', 'flow', 'icmp'] },
          relay: { enabled: true, rollOutPods: true, prometheus: { enabled: true }, ...placement },
          ui: { enabled: true, rollOutPods: true, ...placement },
        }
      : { enabled: false },
  };
}
