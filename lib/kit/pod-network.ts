import type { Unit } from '../kernel/unit';

export const POD_RANGE_CHANGE =
  'running pods and nodes keep addresses from the old range and lose their network; build a new cluster instead';

export const SERVICE_PROXY_CHANGE =
  'Services stop working on each node until its kube-proxy matches the pod network; change both together, node by node';

/** Every CNI uses the same guard name, so that switching from one to another shows as a changed value. */
export function guardPodNetwork(unit: Unit, plugin: string): void {
  unit.guard(
    'networking.type',
    plugin,
    'the old plugin stays, and two pod networks cut off every pod; build a new cluster instead',
  );
}
