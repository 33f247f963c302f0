import type { RepositoryChart } from '../../addon';
import { recorded, servicePort } from '../recorded';

export const DEX_NAMESPACE = 'kube-system';

export const DEX_CHART: RepositoryChart = { repository: 'https://charts.dexidp.io', name: 'dex', version: '0.24.0' };

export const DEX_PORT = servicePort(DEX_CHART, 'dex', 'http');

export const DEX_FACTS = recorded(DEX_CHART, {
  images: [{ image: 'ghcr.io/dexidp/dex', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});
