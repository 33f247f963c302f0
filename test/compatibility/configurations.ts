// Between them, these make every unit, release and namespace that Flotilla names.
import { join } from 'node:path';
import { ClusterChart, type ClusterChartProps, Fleet, type FleetApp, type FleetProps } from '../../lib';
import { gatewayOnly, ON_EKS, ON_PREMISES, STORES } from '../support/platform';
import { ALL_PLUGINS } from '../support/plugins';

type Modules = NonNullable<ClusterChartProps['modules']>;

const ingress = {
  baseDomain: 'ops.example.com',
  certManager: { clusterIssuer: { name: 'letsencrypt', email: 'ops@example.com', type: 'http01' } },
} as const;

const usual: Modules = {
  networking: { type: 'calico' },
  ingress: { ...ingress, haproxy: { type: 'single' }, nginx: { type: 'single' } },
  auth: { provider: { type: 'basicAuth' } },
  monitoring: { type: 'prometheus' },
  logging: { type: 'loki' },
  tracing: { type: 'tempo' },
  policy: { type: 'kyverno', kyverno: { installDefaultPolicies: true, validationFailureAction: 'Audit' } },
  dr: { type: 'on-premises', velero: { snapshotController: { install: true } } },
};

const alternatives: Modules = {
  ...usual,
  networking: { type: 'cilium', cilium: { podCidr: '10.20.0.0/16', maskSize: 24 } },
  ingress: { ...ingress, haproxy: { type: 'dual' }, nginx: { type: 'dual' } },
  monitoring: { type: 'mimir' },
  logging: { type: 'opensearch', opensearch: { type: 'single' } },
  policy: { type: 'gatekeeper', gatekeeper: { installDefaultPolicies: true, enforcementAction: 'warn' } },
};

const sso: Modules['auth'] = {
  provider: { type: 'sso' },
  baseDomain: 'example.com',
  dex: { connectors: [{ type: 'mockCallback', id: 'mock', name: 'Mock' }] },
};

const own: ClusterChartProps = {
  apis: ['external-secrets.io'],
  modules: { tracing: { type: 'tempo', minio: { rootUser: { externalSecret: { store: 'vault', key: 'minio' } } } } },
  plugins: {
    helm: {
      releases: [{ name: 'shop', namespace: 'web', chart: 'oci://registry.example.com/shop', version: '1.0.0' }],
    },
  },
  customResources: [join(__dirname, 'fixtures/objects.yaml')],
  customPatches: { configMapGenerator: [{ name: 'notes', namespace: 'default', literals: ['a=b'] }] },
};

const clusters =
  (...list: ClusterChartProps[]) =>
  (app: FleetApp) => {
    for (const [index, props] of list.entries()) new ClusterChart(app, `c${index}`, props);
  };

const fleet = (more: Partial<FleetProps>) => (app: FleetApp) => {
  new Fleet(app, 'fleet', { clusters: [{ name: 'a' }, { name: 'b' }], plugins: ALL_PLUGINS, ...more });
};

export const CONFIGURATIONS: Record<string, (app: FleetApp) => void> = {
  modules: clusters(
    { modules: usual, common: { networkPoliciesEnabled: true } },
    { modules: alternatives },
    { modules: { ...usual, auth: sso } },
    { modules: { ...alternatives, auth: sso } },
  ),
  platform: clusters(
    ...[
      ON_PREMISES,
      ON_EKS,
      { ingress: gatewayOnly() },
      {
        ...ON_EKS,
        ingress: gatewayOnly({ type: 'dual', tls: { provider: 'wildcard' }, service: { type: 'LoadBalancer' } }),
      },
      { externalSecrets: { stores: { vault: STORES.vault } } },
    ].map((modules) => ({
      modules,
      services: { metrics: {} },
    })),
  ),
  plugins: (app) => {
    fleet({})(app);
    clusters(
      { plugins: { flagger: { trafficRoutingProvider: 'kuma', publicTestloader: true } } },
      { plugins: { flagger: { trafficRoutingProvider: 'istio' } } },
      { plugins: { rancherFleet: { clusterGroups: [{ name: 'all', selector: {} }] } } },
      {
        plugins: {
          rancherFleet: { type: 'agent', agent: { apiServerURL: 'https://hub.example.com', tokenName: 'join' } },
        },
      },
    )(app);
  },
  machines: clusters({
    kubernetesVersion: '1.35',
    common: { apiServerAddress: 'api.example.com' },
    modules: {
      ingress: usual.ingress,
      auth: { ...sso, oidcKubernetesAuth: { enabled: true, clientID: 'kubectl' } },
      aws: { region: 'eu-west-1' },
      monitoring: {
        type: 'prometheus',
        kubeProxyOnLoopback: true,
        etcd: { hosts: ['10.0.0.1'] },
        loadBalancers: { hosts: ['10.0.0.2'] },
      },
      dr: {
        type: 'on-premises',
        velero: {},
        etcdBackup: { type: 'all', s3: { endpoint: 's3.example.com', bucketName: 'etcd' } },
      },
      utilities: { headlamp: { type: 'token-auth' } },
    },
  }),
  'driven-from-hub': fleet({ driveFromHub: true }),
  'kurator-release-names': fleet({ driveFromHub: true, kuratorReleaseNames: true }),
  'users-own': clusters(own),
};

export const WITHOUT_NETWORK = clusters({ modules: { ...usual, networking: undefined } });
