import { named, openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { podPort, recorded } from '../recorded';

export const EXTERNAL_SECRETS_NAMESPACE = 'external-secrets';

export const EXTERNAL_SECRETS_CHART: RepositoryChart = {
  repository: 'https://charts.external-secrets.io',
  name: 'external-secrets',
  version: '2.9.0',
};

export const EXTERNAL_SECRETS_FACTS = recorded(EXTERNAL_SECRETS_CHART, {
  minKubernetes: '1.19',
  images: [{ image: 'ghcr.io/external-secrets/external-secrets', repositoryKeys: ['global.repository'] }],
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
});

export function externalSecretsTraffic(): Traffic[] {
  const part = (name: string): Traffic => ({ name, namespace: EXTERNAL_SECRETS_NAMESPACE, labels: named(name) });
  const webhook = 'external-secrets-webhook';
  return [
    // Users' own stores may be anywhere.
    { ...part('external-secrets'), listens: [scrapedOn(8080)], reaches: 'anywhere' },
    { ...part(webhook), listens: [openOn(podPort(EXTERNAL_SECRETS_CHART, webhook))], reaches: 'api-server' },
    { ...part('external-secrets-cert-controller'), reaches: 'api-server' },
  ];
}
