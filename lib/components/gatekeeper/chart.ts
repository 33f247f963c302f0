import { openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { podPort, recorded } from '../recorded';

export const GATEKEEPER_NAMESPACE = 'gatekeeper-system';

export const GATEKEEPER_CHART: RepositoryChart = {
  repository: 'https://open-policy-agent.github.io/gatekeeper/charts',
  name: 'gatekeeper',
  version: '3.23.0',
};

export const GATEKEEPER_FACTS = recorded(GATEKEEPER_CHART, {
  images: [
    { image: 'docker.io/openpolicyagent/gatekeeper', repositoryKeys: ['image.repository'] },
    {
      image: 'docker.io/curlimages/curl',
      repositoryKeys: ['postInstall.probeWebhook.image.repository'],
    },
  ],
  pullSecretValues: (name) => ({
    image: { pullSecrets: [{ name }] },
    postInstall: { probeWebhook: { image: { pullSecrets: [{ name }] } } },
  }),
});

export function gatekeeperTraffic(): Traffic[] {
  const webhook = 'gatekeeper-webhook-service';
  return [
    {
      name: 'gatekeeper',
      namespace: GATEKEEPER_NAMESPACE,
      labels: { 'gatekeeper.sh/system': 'yes' },
      listens: [openOn(podPort(GATEKEEPER_CHART, webhook), webhook), scrapedOn(8888)],
      reaches: 'api-server',
      // A hook waits for it to answer.
      calls: [`https://${webhook}`],
    },
  ];
}
