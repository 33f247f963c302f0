import { type ChartFacts, instance, type RepositoryChart, type Traffic } from '../../addon';
import { GATEKEEPER_NAMESPACE } from '../gatekeeper/chart';

export const POLICY_MANAGER = 'gatekeeper-policy-manager';

export const POLICY_MANAGER_CHART: RepositoryChart = {
  repository: 'https://sighupio.github.io/gatekeeper-policy-manager',
  name: POLICY_MANAGER,
  version: '0.17.0',
};

export const POLICY_MANAGER_FACTS: ChartFacts = {
  renders: {
    ClusterRole: [`${POLICY_MANAGER}-crd-view`],
    ClusterRoleBinding: [`${POLICY_MANAGER}-crd-view`],
    Deployment: [POLICY_MANAGER],
    Service: [POLICY_MANAGER],
    ServiceAccount: [POLICY_MANAGER],
  },
  images: [{ image: 'quay.io/sighup/gatekeeper-policy-manager:v1.1.2', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
};

export function policyManagerTraffic(): Traffic[] {
  const name = POLICY_MANAGER;
  const listens = [{ port: 8080, services: [name] }];
  return [{ name, namespace: GATEKEEPER_NAMESPACE, labels: instance(name), listens, reaches: 'api-server' }];
}
