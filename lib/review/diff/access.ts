import type { ClusterTree, TreeObject } from '../../engines/cluster-tree';
import type { EndpointRecord, Inventory, ReleaseRecord, SecretRecord } from '../../kernel/inventory';
import { secretId } from '../../kernel/secrets/folder';
import { plainFileOf } from '../plain-secrets';
import type { Destruction } from './model';

/** Stops at an endpoint that loses its authentication, and at authentication that would lock everybody out. */
export function accessChanges(before: Inventory, after: ClusterTree): Destruction[] {
  const { inventory } = after;
  return inventory.endpoints.flatMap((endpoint): Destruction[] => {
    const was = accessBefore(endpoint, before);
    const { name, url = 'its address', access, cause } = endpoint;
    const stop = (change: string, consequence: string, ...cleanUp: string[]): Destruction[] => [
      { unit: unitOf(name, inventory), change: `${name} ${change}`, consequence, cleanUp },
    ];
    if (access === was) return [];
    if (access === 'open') {
      const hadLogin = was !== undefined && was !== 'cluster';
      if (!hadLogin && cause === undefined) return [];
      const why = cause === undefined ? '' : `, because ${cause}`;
      return stop(hadLogin ? 'loses its login' : 'is opened', `Whoever can reach ${url} can use it${why}.`);
    }
    if (was !== 'open') return [];
    if (access === 'cluster') return cause === undefined ? [] : stop('is no longer published', `The ${cause}.`);
    const missing = secretsOf(endpoint, inventory).filter((secret) => !isAtHand(secret, before, after));
    if (missing.length === 0) return [];
    return stop(
      'gains a login whose Secret is not at hand',
      `Nobody can open ${url} until Secret ${missing.map(secretId).join(', ')} is on the cluster.`,
      'Run flotilla secrets generate, then seal or apply what it writes. To keep a UI open, set its disableAuth.',
    );
  });
}

/** Older trees list no load balancer. One that now asks for a Secret of ours was open if its release was there. */
function accessBefore({ name, url, secret }: EndpointRecord, before: Inventory): EndpointRecord['access'] | undefined {
  const wasUnlisted = url === undefined && secret !== undefined && releaseOf(name, before) !== undefined;
  return before.endpoints.find((one) => one.name === name)?.access ?? (wasUnlisted ? 'open' : undefined);
}

/** An address that a chart makes is named after its release. */
function releaseOf(endpoint: string, inventory: Inventory): ReleaseRecord | undefined {
  const [first = ''] = endpoint.split(' ');
  const member = memberOf(endpoint, inventory);
  const onHub = member === undefined ? first : `${first.slice(member.length + 1)}-${member}`;
  return inventory.releases.find(({ name }) => name === onHub);
}

/** A driven member's endpoints and units have its name and a dot in front. */
function memberOf(endpoint: string, { members = [] }: Inventory): string | undefined {
  return members.find((member) => endpoint.startsWith(`${member}.`));
}

/** What `--allow-destroy` names: the unit of the endpoint's Ingress or release, or else the endpoint. */
function unitOf(endpoint: string, inventory: Inventory): string {
  const ingresses = [`${endpoint}-ingress`, `${endpoint}-sso-ingress`];
  const unit = inventory.units.find(({ name }) => ingresses.includes(name))?.name;
  return unit ?? releaseOf(endpoint, inventory)?.unit ?? endpoint.replace(/[ /]/g, '-');
}

/** Single sign-on needs every Secret of the auth module. */
function secretsOf({ name, access, secret }: EndpointRecord, inventory: Inventory): SecretRecord[] {
  const member = memberOf(name, inventory);
  return inventory.secrets.filter(
    (one) =>
      one.member === member &&
      (access === 'sso' ? /\bmodules\.auth\./.test(one.field ?? '') : secretId(one) === secret),
  );
}

/** It is needed already, comes from a store, is sealed in the tree, or lies in the secrets folder beside it. */
function isAtHand(secret: SecretRecord, before: Inventory, after: ClusterTree): boolean {
  const { member } = secret;
  const id = secretId(secret);
  const isSealed = ({ object }: TreeObject): boolean => object.kind === 'Secret' && secretId(object.metadata) === id;
  const units = after.inventory.units.filter((unit) => unit.member === member).map(({ name }) => name);
  return (
    secret.from === 'external-secrets' ||
    before.secrets.some((old) => old.member === member && secretId(old) === id) ||
    after.units.some(({ name, objects }) => units.includes(name) && objects.some(isSealed)) ||
    plainFileOf(after, secret) !== undefined
  );
}
