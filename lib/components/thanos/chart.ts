import type { RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const THANOS_CHART: RepositoryChart = {
  repository: 'https://stevehipwell.github.io/helm-charts',
  name: 'thanos',
  version: '1.24.1',
};

export const THANOS_FACTS = recorded(THANOS_CHART, {
  images: [{ image: 'quay.io/thanos/thanos', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});
