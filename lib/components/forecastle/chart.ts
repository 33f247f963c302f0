import type { RepositoryChart, Traffic } from '../../addon';
import { podPort, recorded } from '../recorded';

export const FORECASTLE_NAMESPACE = 'forecastle';

export const FORECASTLE_CHART: RepositoryChart = {
  repository: 'https://stakater.github.io/stakater-charts',
  name: 'forecastle',
  version: '2.0.0',
};

const name = 'forecastle';

export const FORECASTLE_FACTS = recorded(FORECASTLE_CHART, {
  // KFD keeps it beside nginx before 1.34.
  aliases: ['ConfigMap', 'Deployment', 'Service', 'ServiceAccount'].map((kind) => ({
    kind,
    name,
    kfdName: name,
    kfdNamespace: 'ingress-nginx',
  })),
  images: [{ image: 'docker.io/stakater/forecastle', repositoryKeys: ['forecastle.image.name'] }],
  pullSecretValues: (secret) => ({ forecastle: { deployment: { imagePullSecrets: [{ name: secret }] } } }),
});

export function forecastleTraffic(): Traffic[] {
  const listens = [{ port: podPort(FORECASTLE_CHART, name), services: [name] }];
  return [{ name, namespace: FORECASTLE_NAMESPACE, labels: { app: name }, listens, reaches: 'api-server' }];
}
