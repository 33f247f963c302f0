import type { ChartFacts, RepositoryChart } from '../../addon';

export const DEX_NAMESPACE = 'kube-system';
export const DEX_PORT = 5556;

export const DEX_CHART: RepositoryChart = { repository: 'https://charts.dexidp.io', name: 'dex', version: '0.24.0' };

export const DEX_FACTS: ChartFacts = {
  renders: {
    ClusterRole: ['dex'],
    ClusterRoleBinding: ['dex-cluster'],
    Deployment: ['dex'],
    Role: ['dex'],
    RoleBinding: ['dex'],
    Secret: ['dex'],
    Service: ['dex'],
    ServiceAccount: ['dex'],
  },
  images: [{ image: 'ghcr.io/dexidp/dex:v2.44.0', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
};
