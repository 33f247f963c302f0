import { component, defineService, instance, openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { objectsAndCrds, podPort, recorded } from '../recorded';

export const CERT_MANAGER_NAMESPACE = 'cert-manager';

/** Offered where the tree installs cert-manager. */
export const CERT_MANAGER = defineService<true>('flotilla/cert-manager');

const VERSION = 'v1.21.1';

export const CERT_MANAGER_CHART: RepositoryChart = {
  repository: 'https://charts.jetstack.io',
  name: 'cert-manager',
  version: VERSION,
};

export const CERT_MANAGER_FACTS = recorded(CERT_MANAGER_CHART, {
  minKubernetes: '1.22',
  renders: objectsAndCrds(CERT_MANAGER_CHART),
  images: ['acmesolver', 'cainjector', 'controller', 'startupapicheck', 'webhook'].map((name) => ({
    image: `quay.io/jetstack/cert-manager-${name}`,
    registryKeys: ['imageRegistry'],
  })),
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
});

export function certManagerTraffic(): Traffic[] {
  const [name, namespace] = ['cert-manager', CERT_MANAGER_NAMESPACE];
  return [
    {
      name,
      namespace,
      labels: instance(name),
      listens: [scrapedOn(podPort(CERT_MANAGER_CHART, name))],
      reaches: 'api-server',
    },
    // It calls issuers, DNS providers, and each host whose challenge it checks first.
    { name: `${name}-controller`, namespace, labels: component(name, 'controller'), reaches: 'anywhere' },
    {
      name: `${name}-webhook`,
      namespace,
      labels: component(name, 'webhook'),
      listens: [openOn(podPort(CERT_MANAGER_CHART, `${name}-webhook`))],
    },
  ];
}
