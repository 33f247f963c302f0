import {
  type ChartFacts,
  component,
  instance,
  openOn,
  type RepositoryChart,
  scrapedOn,
  type Traffic,
} from '../../addon';

export const CERT_MANAGER_NAMESPACE = 'cert-manager';

const VERSION = 'v1.21.1';

export const CERT_MANAGER_CHART: RepositoryChart = {
  repository: 'https://charts.jetstack.io',
  name: 'cert-manager',
  version: VERSION,
};

const WORKLOADS = ['cert-manager', 'cert-manager-cainjector', 'cert-manager-webhook'];
const ROLES = [
  'cert-manager-cainjector:leaderelection',
  'cert-manager-webhook:dynamic-serving',
  'cert-manager:leaderelection',
];
const BOUND_CLUSTER_ROLES = [
  'cert-manager-cainjector',
  'cert-manager-webhook:subjectaccessreviews',
  ...[
    'approve:cert-manager-io',
    'certificates',
    'certificatesigningrequests',
    'challenges',
    'clusterissuers',
    'ingress-shim',
    'issuers',
    'orders',
  ].map((name) => `cert-manager-controller-${name}`),
];

export const CERT_MANAGER_FACTS: ChartFacts = {
  minKubernetes: '1.22',
  provides: ['acme.cert-manager.io', 'cert-manager.io'],
  templatesCrds: true,
  renders: {
    ClusterRole: [...BOUND_CLUSTER_ROLES, 'cert-manager-cluster-view', 'cert-manager-edit', 'cert-manager-view'],
    ClusterRoleBinding: BOUND_CLUSTER_ROLES,
    CustomResourceDefinition: [
      'certificaterequests',
      'certificates',
      'challenges.acme',
      'clusterissuers',
      'issuers',
      'orders.acme',
    ].map((name) => `${name}.cert-manager.io`),
    Deployment: WORKLOADS,
    MutatingWebhookConfiguration: ['cert-manager-webhook'],
    Role: ROLES,
    RoleBinding: ROLES,
    Service: WORKLOADS,
    ServiceAccount: WORKLOADS,
    ValidatingWebhookConfiguration: ['cert-manager-webhook'],
  },
  images: ['acmesolver', 'cainjector', 'controller', 'startupapicheck', 'webhook'].map((name) => ({
    image: `quay.io/jetstack/cert-manager-${name}:${VERSION}`,
    registryKeys: ['imageRegistry'],
  })),
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
};

export function certManagerTraffic(): Traffic[] {
  const [name, namespace] = ['cert-manager', CERT_MANAGER_NAMESPACE];
  return [
    { name, namespace, labels: instance(name), listens: [scrapedOn(9402)], reaches: 'api-server' },
    // Issuers, DNS providers, and each host whose challenge it tries out first.
    { name: `${name}-controller`, namespace, labels: component(name, 'controller'), reaches: 'anywhere' },
    { name: `${name}-webhook`, namespace, labels: component(name, 'webhook'), listens: [openOn(10250)] },
  ];
}
