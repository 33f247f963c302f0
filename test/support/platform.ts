import { join } from 'node:path';
import { ISSUER, ingress, pem } from './edge';
import { folderWith } from './folders';

export const role = (name: string) => ({
  workloadIdentity: { annotations: { 'eks.amazonaws.com/role-arn': `arn:aws:iam::111122223333:role/${name}` } },
});
export const AZURE_IDENTITY = { workloadIdentity: { annotations: { 'azure.workload.identity/client-id': 'abc' } } };
export const LOAD_BALANCED = { type: 'single', service: { type: 'LoadBalancer' } } as const;

export const METALLB: any = {
  type: 'metallb',
  metallb: {
    pools: {
      lan: { addresses: ['192.0.2.10-192.0.2.19'], nodeSelector: { edge: 'yes' } },
      routed: { addresses: ['198.51.100.0/28'], protocol: 'bgp', autoAssign: false },
    },
    peers: { tor: { address: '192.0.2.1', peerAsn: 64501, clusterAsn: 64500, credentials: { name: 'tor' } } },
  },
};

/** A zone of each provider. */
export const ZONES: Record<string, any> = {
  aws: { type: 'route53', domain: 'example.com', hostedZoneId: 'Z123', excludeDomains: ['corp.example.com'] },
  google: { type: 'cloudDns', domain: 'example.org', project: 'shop', credentials: { name: 'google' } },
  azure: {
    type: 'azureDns',
    domain: 'example.net',
    subscriptionId: 's-1',
    resourceGroup: 'dns',
    credentials: AZURE_IDENTITY,
  },
  cloudflare: { type: 'cloudflare', domain: 'example.edu', policy: 'sync', targets: ['192.0.2.7', '192.0.2.8'] },
  bind: { type: 'rfc2136', domain: 'lab.example', host: '192.0.2.53', tsigKeyName: 'cluster{{1}}' },
};

const KEY_VAULT = { type: 'azure', vaultUrl: 'https://shop.vault.azure.net', tenantId: 't-1' };

/** A store of each provider, with each kind of credentials. */
export const STORES: Record<string, any> = {
  aws: { type: 'aws', region: 'eu-west-1', credentials: role('secrets') },
  'aws-pod': { type: 'aws', region: 'eu-west-1', service: 'ParameterStore', credentials: { workloadIdentity: {} } },
  'aws-keys': { type: 'aws', region: 'eu-west-1' },
  gcp: { type: 'gcp', project: 'shop', credentials: { workloadIdentity: {} } },
  'gcp-keys': {
    type: 'gcp',
    project: 'shop',
    credentials: { name: 'google', keys: { serviceAccountKey: 'key.json' } },
  },
  azure: { ...KEY_VAULT, credentials: AZURE_IDENTITY },
  'azure-keys': KEY_VAULT,
  vault: {
    type: 'vault',
    server: 'https://vault.example.com',
    role: 'prod',
    vaultNamespace: 'ops',
    trustedCa: pem('CERTIFICATE', 'ca'),
  },
};

export const ON_PREMISES: any = {
  loadBalancer: METALLB,
  dns: { zones: ZONES },
  ingress: ingress({
    haproxy: { ...LOAD_BALANCED, tls: { provider: 'wildcard' } },
    certManager: { clusterIssuer: { ...ISSUER, type: 'dns01' } },
  }),
};

const PAIR = {
  type: 'dual',
  service: { type: 'LoadBalancer', externalTrafficPolicy: 'Cluster', proxyProtocol: true },
  external: { service: { loadBalancerSourceRanges: ['203.0.113.0/24'], annotations: { note: '{{ as is }}' } } },
} as const;

export const ON_EKS: any = {
  loadBalancer: { type: 'aws', aws: { region: 'eu-west-1', vpcId: 'vpc-0a1', credentials: role('lb') } },
  dns: {
    zones: {
      public: { type: 'route53', domain: 'example.com', credentials: role('public') },
      private: { type: 'route53', visibility: 'private', credentials: role('private') },
    },
  },
  ingress: ingress({ haproxy: { ...PAIR, tls: { provider: 'wildcard' } }, nginx: PAIR }),
};

/** An ingress module with one Gateway and no ingress controller. */
export const gatewayOnly = (gateway = {}, more = {}): any =>
  ingress({ haproxy: undefined, gateway: { type: 'single', ...gateway }, ...more });

/** A user's route on the Gateway's HTTPS listeners. */
export function ownRoute(fields: Record<string, any>): object {
  const { namespace = 'shop', host = 'shop.example.com', backend = { name: 'shop', port: 80 }, parent } = fields;
  return {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'HTTPRoute',
    metadata: { name: 'own', namespace, annotations: fields.annotations },
    spec: {
      parentRefs: [{ name: 'gateway', namespace: 'envoy-gateway-system', port: 443, ...parent }],
      hostnames: [host],
      rules: [{ backendRefs: [backend] }],
    },
  };
}

/** The props that add a user's objects. */
export function ownObjects(...objects: object[]): { customResources: string[] } {
  const text = objects.map((object) => JSON.stringify(object)).join('\n---\n');
  return { customResources: [join(folderWith({ 'own.yaml': text }), 'own.yaml')] };
}
