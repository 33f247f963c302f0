import { openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { podPort, recorded } from '../recorded';

export const KYVERNO_NAMESPACE = 'kyverno';

const REPOSITORY = 'https://kyverno.github.io/kyverno';
const VERSION = '3.9.0';

export const KYVERNO_CHART: RepositoryChart = { repository: REPOSITORY, name: 'kyverno', version: VERSION };
export const POLICIES_CHART: RepositoryChart = { repository: REPOSITORY, name: 'kyverno-policies', version: VERSION };

export const CONTROLLERS = ['admission', 'background', 'cleanup', 'reports'].map((name) => `${name}-controller`);

export const KYVERNO_FACTS = recorded(KYVERNO_CHART, {
  minKubernetes: '1.25',
  packedSize: 1_180_000,
  images: [
    ...['kyverno', 'kyvernopre', 'kyverno-cli', ...CONTROLLERS.slice(1)].map((name) => ({
      image: `reg.kyverno.io/kyverno/${name}`,
      registryKeys: ['global.image.registry'],
    })),
    {
      // The global key misses the Jobs that run before an uninstall, which would then hang.
      image: `ghcr.io/kyverno/readiness-checker`,
      registryKeys: ['webhooksCleanup.image.registry', 'test.image.registry'],
      values: ({ tag }) => ({ test: { image: { tag } } }),
    },
  ],
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
});

export function kyvernoTraffic(): Traffic[] {
  const namespace = KYVERNO_NAMESPACE;
  return [
    // The whole namespace, since the chart gives its hooks no label.
    {
      name: 'kyverno',
      namespace,
      labels: {},
      listens: [scrapedOn(podPort(KYVERNO_CHART, 'kyverno-svc-metrics'))],
      reaches: 'api-server',
    },
    ...['admission-controller', 'cleanup-controller'].map((part) => ({
      name: `kyverno-${part}`,
      namespace,
      labels: { 'app.kubernetes.io/component': part },
      listens: [openOn(podPort(KYVERNO_CHART, 'kyverno-svc'))],
    })),
  ];
}
