import type { Sizing } from '../../addon';
import { collectorSizing } from '../kube-prometheus-stack/sizing';
import type { StackSwitches } from '../kube-prometheus-stack/switches';

export function memberSizing(switches: StackSwitches): Sizing[] {
  return [
    ...collectorSizing(switches).map((sizing) => ({ ...sizing, name: undefined })),
    // It has one replica: the hub reaches one sidecar through the load balancer.
    {
      requests: { 'prometheus.prometheusSpec.thanos.resources': ['50m', '128Mi'] },
    },
  ];
}
