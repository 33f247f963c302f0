import { gatewayOnly, ON_EKS, ON_PREMISES } from './platform';

const common = { networkPoliciesEnabled: true };
const baseDomain = 'ops.example.com';
const certManager = { clusterIssuer: { name: 'acme', email: 'ops@example.com', type: 'http01' } } as const;
const external = (endpoint: string) =>
  ({ backend: 'externalEndpoint', externalEndpoint: { endpoint, bucketName: 'stored' } }) as const;

const SSO = {
  provider: { type: 'sso' },
  baseDomain: 'example.com',
  dex: { connectors: [{ type: 'mockCallback', id: 'mock', name: 'Mock' }] },
} as const;

/** Between them, every component and every way in, with network policies on. */
export const CLOSED_CLUSTERS: Record<string, any> = {
  'single sign-on, with stores in the cluster': {
    common,
    modules: {
      networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: '24' } },
      ingress: { baseDomain, haproxy: { type: 'dual' }, certManager },
      auth: SSO,
      monitoring: { type: 'mimir', grafana: { basicAuthIngress: true } },
      logging: { type: 'loki' },
      tracing: { type: 'tempo' },
      policy: { type: 'kyverno', kyverno: { installDefaultPolicies: true, validationFailureAction: 'Enforce' } },
      dr: { type: 'on-premises', velero: {} },
      utilities: { headlamp: { type: 'sso', oidcGroup: 'ops' } },
    },
  },
  'basic auth, OpenSearch and Flagger': {
    common,
    modules: {
      ingress: {
        baseDomain,
        nginx: { type: 'dual' },
        haproxy: { type: 'single' },
        certManager,
      },
      auth: { provider: { type: 'basicAuth' } },
      monitoring: { type: 'prometheus', overrides: { ingresses: { alertmanager: { ingressClass: 'haproxy' } } } },
      logging: { type: 'opensearch', opensearch: { type: 'triple' } },
      policy: { type: 'gatekeeper', gatekeeper: { installDefaultPolicies: true, enforcementAction: 'deny' } },
    },
    plugins: { flagger: { trafficRoutingProvider: 'nginx', publicTestloader: true } },
  },
  "an agent, external buckets and the user's own controller": {
    common,
    modules: {
      ingress: { baseDomain, byoic: { enabled: true, ingressClass: 'traefik' }, certManager },
      auth: { provider: { type: 'none' } },
      monitoring: {
        type: 'prometheusAgent',
        prometheusAgent: { remoteWrite: [{ url: 'https://metrics.example.com/push' }] },
      },
      logging: { type: 'loki', loki: external('s3.example.com:9443') },
      tracing: { type: 'tempo', tempo: external('s3.example.com') },
    },
  },
  'MetalLB, DNS and External Secrets': {
    common,
    modules: { ...ON_PREMISES, externalSecrets: {}, monitoring: { type: 'prometheus' } },
  },
  "AWS's load balancers": { common, modules: { ...ON_EKS, monitoring: { type: 'prometheus' } } },
  'a pair of Gateways': {
    common,
    modules: {
      ingress: gatewayOnly({ type: 'dual', external: { hosts: ['shop.example.com'] } }),
      monitoring: { type: 'prometheus' },
    },
  },
  "no monitoring, and a controller on the host's network": {
    common,
    modules: {
      ingress: {
        baseDomain,
        nginx: { type: 'single', values: { controller: { hostNetwork: true } } },
        haproxy: { type: 'single', values: { controller: { daemonset: { useHostNetwork: true } } } },
        certManager,
      },
      tracing: { type: 'tempo' },
      logging: { type: 'loki', overrides: { ingresses: { minio: { ingressClass: 'haproxy' } } } },
    },
  },
};
