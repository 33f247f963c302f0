import { type ChartFacts, openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';

export const KYVERNO_NAMESPACE = 'kyverno';

const REPOSITORY = 'https://kyverno.github.io/kyverno';
const VERSION = '3.9.0';
const APP_VERSION = 'v1.19.0';

export const KYVERNO_CHART: RepositoryChart = { repository: REPOSITORY, name: 'kyverno', version: VERSION };
export const POLICIES_CHART: RepositoryChart = { repository: REPOSITORY, name: 'kyverno-policies', version: VERSION };

export const CONTROLLERS = ['admission', 'background', 'cleanup', 'reports'].map((name) => `${name}-controller`);
const WORKLOADS = CONTROLLERS.map((name) => `kyverno-${name}`);
const ROLES = CONTROLLERS.map((name) => `kyverno:${name}`);

export const KYVERNO_FACTS: ChartFacts = {
  minKubernetes: '1.25',
  packedSize: 1_180_000,
  provides: ['kyverno.io', 'policies.kyverno.io', 'reports.kyverno.io', 'wgpolicyk8s.io'],
  templatesCrds: true,
  renders: {
    ClusterRole: [
      ...ROLES.flatMap((role) => [role, `${role}:core`]),
      ...['admin', 'view'].flatMap((role) =>
        ['policies', 'policyreports', 'reports', 'updaterequests'].map((kind) => `kyverno:rbac:${role}:${kind}`),
      ),
    ],
    ClusterRoleBinding: ROLES.flatMap((role) => (role.includes('cleanup') ? [role] : [role, `${role}:view`])),
    ConfigMap: ['kyverno', 'kyverno-metrics'],
    Deployment: WORKLOADS,
    PodDisruptionBudget: WORKLOADS,
    Role: ROLES,
    RoleBinding: ROLES,
    Service: [
      'kyverno-svc',
      'kyverno-svc-metrics',
      'kyverno-cleanup-controller',
      ...WORKLOADS.slice(1).map((name) => `${name}-metrics`),
    ],
    ServiceAccount: WORKLOADS,
  },
  images: [
    ...['kyverno', 'kyvernopre', 'kyverno-cli', ...CONTROLLERS.slice(1)].map((name) => ({
      image: `reg.kyverno.io/kyverno/${name}:${APP_VERSION}`,
      registryKeys: ['global.image.registry'],
    })),
    {
      // The global key misses the Jobs that run before an uninstall, which would then hang.
      image: `ghcr.io/kyverno/readiness-checker:${APP_VERSION}`,
      registryKeys: ['webhooksCleanup.image.registry', 'test.image.registry'],
      values: ({ tag }) => ({ test: { image: { tag } } }),
    },
  ],
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
};

export function kyvernoTraffic(): Traffic[] {
  const namespace = KYVERNO_NAMESPACE;
  return [
    // The whole namespace, since the chart gives its hooks no label.
    { name: 'kyverno', namespace, labels: {}, listens: [scrapedOn(8000)], reaches: 'api-server' },
    ...['admission-controller', 'cleanup-controller'].map((part) => ({
      name: `kyverno-${part}`,
      namespace,
      labels: { 'app.kubernetes.io/component': part },
      listens: [openOn(9443)],
    })),
  ];
}
