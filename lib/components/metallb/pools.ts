import type { Construct } from 'constructs';
import { type KubernetesObject, labelOf, type Reporter, type SecretFormat, Unit, useSecret } from '../../addon';
import { METALLB_NAMESPACE as namespace } from './chart';
import type { MetalLbPeer, MetalLbPool } from './props';

const BGP_PASSWORD: SecretFormat<'password'> = {
  description: 'The TCP MD5 password of a BGP session',
  type: 'kubernetes.io/basic-auth',
  parts: { password: {} },
  keys: { password: 'password' },
};

/**
 * MetalLB refuses a pool that overlaps another, and a second peer of one address, and Flux applies before it prunes. With
 * a unit for each, the old one of a renamed pair is pruned whatever becomes of the new one, which passes on its next try.
 */
function unitFor(scope: Construct, kind: 'pool' | 'peer', name: string): Unit {
  return new Unit(scope, labelOf('metallb', kind, name), { holdsData: false });
}

export function addPool(scope: Construct, name: string, pool: MetalLbPool): void {
  const { addresses, autoAssign, protocol, nodeSelector } = pool;
  const object = (kind: string, spec: KubernetesObject['spec']): KubernetesObject => ({
    apiVersion: 'metallb.io/v1beta1',
    kind,
    metadata: { name, namespace },
    spec,
  });
  unitFor(scope, 'pool', name).add(
    object('IPAddressPool', { addresses, autoAssign }),
    object(protocol === 'bgp' ? 'BGPAdvertisement' : 'L2Advertisement', {
      ipAddressPools: [name],
      nodeSelectors: nodeSelector && [{ matchLabels: nodeSelector }],
    }),
  );
}

/** `report` is at the peer. */
export function addPeer(scope: Construct, name: string, peer: MetalLbPeer, report: Reporter): void {
  const { address, peerAsn, clusterAsn, credentials } = peer;
  const password =
    credentials &&
    useSecret(scope, {
      namespace,
      name: `bgp-${name}`,
      format: BGP_PASSWORD,
      source: credentials,
      report: report.at('credentials'),
    });
  unitFor(scope, 'peer', name).add({
    apiVersion: 'metallb.io/v1beta2',
    kind: 'BGPPeer',
    metadata: { name, namespace },
    spec: {
      peerAddress: address,
      peerASN: peerAsn,
      myASN: clusterAsn,
      passwordSecret: password && { name: password.name, namespace },
    },
  });
}
