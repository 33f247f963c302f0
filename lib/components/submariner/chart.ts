import type { ChartFacts, RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const BROKER = 'submariner-k8s-broker';
export const OPERATOR = 'submariner-operator';
export const BROKER_CLIENT = `${BROKER}-client`;

const SOURCE = { repository: 'https://submariner-io.github.io/submariner-charts/charts', version: '0.18.0' };

export const BROKER_CHART: RepositoryChart = { ...SOURCE, name: BROKER };
export const OPERATOR_CHART: RepositoryChart = { ...SOURCE, name: OPERATOR };

const kinds = (...names: string[]): string[] => names.map((name) => `submariner.io/${name}`);

export const BROKER_FACTS = recorded(BROKER_CHART, {
  provides: ['multicluster.x-k8s.io', ...kinds('Cluster', 'Endpoint', 'Gateway')],
});

export function operatorFacts(globalnet: boolean): ChartFacts {
  const ifGlobal = globalnet ? ['globalnet'] : [];
  const agents = ['gateway', 'routeagent'];
  const lighthouse = ['lighthouse-agent', 'lighthouse-coredns'];
  const roles = (...names: string[]): string[] => [OPERATOR, ...names.map((name) => `${OPERATOR}:${name}`)];
  const accounts = ['operator', ...agents, ...ifGlobal, ...lighthouse].map((name) => `submariner-${name}`);
  const started = ['submariner-gateway', 'submariner-route-agent', 'nettest', ...lighthouse];
  return {
    provides: kinds('Broker', 'ServiceDiscovery', 'Submariner'),
    renders: {
      ClusterRole: roles(...agents, ...ifGlobal, ...lighthouse),
      ClusterRoleBinding: roles(...agents, 'globalnet', ...lighthouse),
      Deployment: [OPERATOR],
      Role: [...roles(...agents, ...ifGlobal), 'submariner-metrics-reader'],
      RoleBinding: [...roles(...agents, ...ifGlobal), 'read-submariner-metrics'],
      Secret: accounts.map((name) => `${name}-token`),
      ServiceAccount: accounts,
      Submariner: ['submariner'],
    },
    images: [
      { image: `quay.io/submariner/${OPERATOR}:${SOURCE.version}`, repositoryKeys: ['operator.image.repository'] },
      ...[...started, ...ifGlobal.map((name) => `submariner-${name}`)].map((name) => ({
        image: `quay.io/submariner/${name}:${SOURCE.version}`,
        byOperator: 'chart-version' as const,
        values: ({ registry }: { registry: string }) => ({
          submariner: { images: { repository: `${registry}/submariner` } },
        }),
      })),
    ],
  };
}
