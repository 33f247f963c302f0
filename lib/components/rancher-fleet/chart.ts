import type { ChartFacts, ChartImage, RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

/** The agent's chart refuses any other. */
export const FLEET_NAMESPACE = 'cattle-fleet-system';

const SOURCE = { repository: 'https://rancher.github.io/fleet-helm-charts', version: '0.16.1' };

export const CRD_CHART: RepositoryChart = { ...SOURCE, name: 'fleet-crd' };
export const CONTROLLER_CHART: RepositoryChart = { ...SOURCE, name: 'fleet' };
export const AGENT_CHART: RepositoryChart = { ...SOURCE, name: 'fleet-agent' };

export const CRD_FACTS = recorded(CRD_CHART);

function image(name: string, key: string): ChartImage {
  return { image: `docker.io/rancher/${name}:v${SOURCE.version}`, repositoryKeys: [`${key}.repository`] };
}

export function controllerFacts(shards: readonly string[]): ChartFacts {
  const programs = ['fleet-controller', 'gitjob', 'helmops'];
  const accounts = [...programs, 'fleet-controller-bootstrap'];
  const sharded = (names: readonly string[]): string[] =>
    names.flatMap((name) => [name, ...shards.map((id) => `${name}-shard-${id}`)]);
  return {
    renders: {
      ClusterRole: accounts,
      ClusterRoleBinding: ['fleet-controller', 'fleet-controller-bootstrap', 'gitjob-binding', 'helmops-binding'],
      ConfigMap: ['fleet-controller', 'known-hosts'],
      CronJob: ['fleet-cleanup-gitrepo-jobs'],
      Deployment: sharded(programs),
      Role: programs,
      RoleBinding: programs,
      Service: ['gitjob', ...sharded(['monitoring-fleet-controller', 'monitoring-gitjob'])],
      ServiceAccount: accounts,
    },
    images: [image('fleet', 'image'), { ...image('fleet-agent', 'agentImage'), byOperator: 'chart-version' }],
    pullSecretValues: (name) => ({ global: { cattle: { imagePullSecrets: [{ name }] } } }),
  };
}

export const AGENT_FACTS = recorded(AGENT_CHART, {
  images: [image('fleet-agent', 'image')],
});
