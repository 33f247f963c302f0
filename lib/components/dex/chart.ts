import type { RepositoryChart } from '../../addon';
import { recorded, servicePort } from '../recorded';

export const DEX_NAMESPACE = 'kube-system';

export const DEX_CHART: RepositoryChart = { repository: 'https://charts.dexidp.io', name: 'dex', version: '0.24.0' };

export const DEX_PORT = servicePort(DEX_CHART, 'dex', 'http');

/** Ahead of the chart's own 2.44.0, for its security fixes. */
export const DEX_TAG = 'v2.45.1';

export const DEX_FACTS = recorded(DEX_CHART, {
  images: [{ image: 'ghcr.io/dexidp/dex', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});
