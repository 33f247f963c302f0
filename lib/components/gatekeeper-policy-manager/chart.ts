import { instance, type RepositoryChart, type Traffic } from '../../addon';
import { GATEKEEPER_NAMESPACE } from '../gatekeeper/chart';
import { podPort, recorded } from '../recorded';

export const POLICY_MANAGER = 'gatekeeper-policy-manager';

export const POLICY_MANAGER_CHART: RepositoryChart = {
  repository: 'https://sighupio.github.io/gatekeeper-policy-manager',
  name: POLICY_MANAGER,
  version: '0.17.0',
};

export const POLICY_MANAGER_FACTS = recorded(POLICY_MANAGER_CHART, {
  images: [{ image: 'quay.io/sighup/gatekeeper-policy-manager', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export function policyManagerTraffic(): Traffic[] {
  const name = POLICY_MANAGER;
  const listens = [{ port: podPort(POLICY_MANAGER_CHART, name), services: [name] }];
  return [{ name, namespace: GATEKEEPER_NAMESPACE, labels: instance(name), listens, reaches: 'api-server' }];
}
