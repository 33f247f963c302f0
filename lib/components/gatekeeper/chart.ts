import { type ChartFacts, openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';

export const GATEKEEPER_NAMESPACE = 'gatekeeper-system';

export const GATEKEEPER_CHART: RepositoryChart = {
  repository: 'https://open-policy-agent.github.io/gatekeeper/charts',
  name: 'gatekeeper',
  version: '3.23.0',
};

export const GATEKEEPER_FACTS: ChartFacts = {
  provides: ['config', 'connection', 'expansion', 'externaldata', 'mutations', 'status', 'syncset', 'templates'].map(
    (group) => `${group}.gatekeeper.sh`,
  ),
  renders: {
    ClusterRole: ['gatekeeper-manager-role'],
    ClusterRoleBinding: ['gatekeeper-manager-rolebinding'],
    Deployment: ['gatekeeper-audit', 'gatekeeper-controller-manager'],
    MutatingWebhookConfiguration: ['gatekeeper-mutating-webhook-configuration'],
    PodDisruptionBudget: ['gatekeeper-controller-manager'],
    ResourceQuota: ['gatekeeper-critical-pods'],
    Role: ['gatekeeper-manager-role'],
    RoleBinding: ['gatekeeper-manager-rolebinding'],
    Secret: ['gatekeeper-webhook-server-cert'],
    Service: ['gatekeeper-webhook-service'],
    ServiceAccount: ['gatekeeper-admin'],
    ValidatingWebhookConfiguration: ['gatekeeper-validating-webhook-configuration'],
  },
  images: [
    { image: 'docker.io/openpolicyagent/gatekeeper:v3.23.0', repositoryKeys: ['image.repository'] },
    {
      image: 'docker.io/curlimages/curl:8.20.0',
      repositoryKeys: ['postInstall.probeWebhook.image.repository'],
    },
  ],
  pullSecretValues: (name) => ({
    image: { pullSecrets: [{ name }] },
    postInstall: { probeWebhook: { image: { pullSecrets: [{ name }] } } },
  }),
};

export function gatekeeperTraffic(): Traffic[] {
  const webhook = 'gatekeeper-webhook-service';
  return [
    {
      name: 'gatekeeper',
      namespace: GATEKEEPER_NAMESPACE,
      labels: { 'gatekeeper.sh/system': 'yes' },
      listens: [openOn(8443, webhook), scrapedOn(8888)],
      reaches: 'api-server',
      // A hook waits for it to answer.
      calls: [`https://${webhook}`],
    },
  ];
}
