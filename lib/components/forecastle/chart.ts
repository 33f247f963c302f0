import type { ChartFacts, RepositoryChart, Traffic } from '../../addon';

export const FORECASTLE_NAMESPACE = 'forecastle';

export const FORECASTLE_CHART: RepositoryChart = {
  repository: 'https://stakater.github.io/stakater-charts',
  name: 'forecastle',
  version: '2.0.0',
};

const name = 'forecastle';

export const FORECASTLE_FACTS: ChartFacts = {
  provides: ['forecastle.stakater.com'],
  renders: {
    ClusterRole: ['forecastle-cluster-ingress-role'],
    ClusterRoleBinding: ['forecastle-cluster-ingress-role-binding'],
    ConfigMap: [name],
    Deployment: [name],
    Service: [name],
    ServiceAccount: [name],
  },
  // KFD keeps it beside nginx before 1.34.
  aliases: ['ConfigMap', 'Deployment', 'Service', 'ServiceAccount'].map((kind) => ({
    kind,
    name,
    kfdName: name,
    kfdNamespace: 'ingress-nginx',
  })),
  images: [{ image: 'docker.io/stakater/forecastle:v2.0.1', repositoryKeys: ['forecastle.image.name'] }],
  pullSecretValues: (secret) => ({ forecastle: { deployment: { imagePullSecrets: [{ name: secret }] } } }),
};

export function forecastleTraffic(): Traffic[] {
  const listens = [{ port: 3000, services: [name] }];
  return [{ name, namespace: FORECASTLE_NAMESPACE, labels: { app: name }, listens, reaches: 'api-server' }];
}
