import type { ClusterChartProps } from '../../lib';
import type { SynthesizedCluster } from '../../lib/testing';

type Modules = NonNullable<ClusterChartProps['modules']>;

export const ISSUER = { name: 'acme', email: 'ops@example.com', type: 'http01' } as const;
export const LOGIN = { username: 'admin', password: 'a/b@c: #1xyz' };
export const INFRA = {
  nodeSelector: { pool: 'infra' },
  tolerations: [{ key: 'pool', value: 'infra', effect: 'NoSchedule' }],
} as const;

export function pem(label: string, body: string): string {
  return `-----BEGIN ${label}-----\n${Buffer.from(body).toString('base64')}\n-----END ${label}-----`;
}

/** An ingress module with one HAProxy and an issuer, unless `fields` says otherwise. */
export function ingress(fields: Partial<NonNullable<Modules['ingress']>> = {}): NonNullable<Modules['ingress']> {
  return {
    baseDomain: 'ops.example.com',
    haproxy: { type: 'single' },
    certManager: { clusterIssuer: ISSUER },
    ...fields,
  };
}

export function sso(fields: Partial<NonNullable<Modules['auth']>> = {}): NonNullable<Modules['auth']> {
  const ldap = {
    type: 'ldap',
    id: 'ldap',
    name: 'LDAP',
    config: { host: 'ldap.example.com', bindPW: { name: 'ldap' } },
  };
  return { provider: { type: 'sso' }, baseDomain: 'example.com', dex: { connectors: [ldap] }, ...fields };
}

/** The text of a Secret that was made from literals. */
export function literal(cluster: SynthesizedCluster, namespace: string, name: string): Record<string, string> {
  const secret = cluster.model.literalSecrets.find(
    ({ metadata }) => metadata.namespace === namespace && metadata.name === name,
  );
  if (!secret) throw new Error(`No literal Secret ${namespace}/${name}`);
  return Object.fromEntries(
    Object.entries(secret.data ?? {}).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
  );
}

/** All that would be committed or printed. */
export function publicText(cluster: SynthesizedCluster): string {
  return [...cluster.files.values(), JSON.stringify(cluster.diagnostics)].join('\n');
}

export function requiredSecrets(cluster: SynthesizedCluster): string[] {
  return cluster.inventory.secrets.map(({ namespace, name, keys }) => `${namespace}/${name}: ${keys.join(' ')}`.trim());
}
