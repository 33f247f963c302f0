import type { Diagnostic } from '../../base/diagnostics';
import { DEFAULT_DENY, DNS_POLICY } from '../../kit/network/names';
import { Wiring } from '../network/connections';
import { type End, Policies } from '../network/policies';
import { finding, type Installed, oncePerOwner, type RenderedCluster } from '../rendered-cluster';

const FIX = 'use clients or exempt under common.networkPolicies, or add a NetworkPolicy';

/** On a cluster with our network policies: connections that they stop, and pods that they leave with DNS alone. */
export function checkNetwork({ objects }: RenderedCluster): Diagnostic[] {
  const closed = objects.filter(({ object }) => object.metadata.name === DEFAULT_DENY);
  return [...new Set(closed.map(({ destination }) => destination))].flatMap((destination) =>
    checkSite(objects.filter((entry) => entry.destination === destination)),
  );
}

function checkSite(objects: readonly Installed[]): Diagnostic[] {
  const wiring = new Wiring(objects);
  const policies = new Policies(objects.map(({ object }) => object));
  const isNew = oncePerOwner();
  const stopped = wiring.connections().flatMap(({ from, to, port, cause }) => {
    const side = policies.blocks(from, to, port);
    if (!side || !isNew(cause, `${titleOf(to)} ${port.port}`)) return [];
    const message = `the network policies stop ${titleOf(from)} from reaching ${titleOf(to)} on port ${port.port} (${side})`;
    return [finding(cause, message, { fix: FIX })];
  });
  const alone = wiring.pods.flatMap((pod) => {
    const names = policies.of(pod).map(({ metadata }) => metadata.name);
    // A host tailer only reads files.
    const mayBeMeant = pod.onHost || pod.owner.object.kind === 'HostTailer';
    if (
      mayBeMeant ||
      !names.includes(DEFAULT_DENY) ||
      names.some((name) => name !== DEFAULT_DENY && name !== DNS_POLICY)
    )
      return [];
    return [finding(pod.owner, 'its pods get DNS and no other traffic', { severity: 'warning', fix: FIX })];
  });
  return [...stopped, ...alone];
}

function titleOf(end: End): string {
  return end === 'outside' ? 'a caller outside the pod network' : end.title;
}
