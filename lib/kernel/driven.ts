import type { Construct } from 'constructs';
import { requireSecret } from './secrets/secrets';

/** A Secret on the hub with a member's kubeconfig. */
export interface KubeconfigRef {
  /** @format dns-subdomain */
  readonly name: string;
  /** @default 'value' */
  readonly key?: string;
}

/** How the hub's Flux reaches a member that has no Flux of its own. */
export interface DrivenMember {
  /**
   * Where the member's Flux objects and the Secrets that they read are, on the hub.
   * @format dns-label
   */
  readonly namespace: string;
  readonly kubeconfig: KubeconfigRef;
}

export type DrivenMembers = { readonly [member: string]: DrivenMember };

export function secretRefOf({ name, key = 'value' }: KubeconfigRef): { name: string; key: string } {
  return { name, key };
}

/** Lists the members' kubeconfigs among the Secrets that the hub needs. */
export function requireKubeconfigs(hub: Construct, members: DrivenMembers): void {
  for (const [member, { namespace, kubeconfig }] of Object.entries(members)) {
    const { name, key } = secretRefOf(kubeconfig);
    requireSecret(hub, {
      namespace,
      name,
      keys: [key],
      description: `The kubeconfig of cluster ${member}`,
      from: 'user',
    });
  }
}
