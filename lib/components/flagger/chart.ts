import { type ChartFacts, type JsonObject, named, type RepositoryChart, type Traffic } from '../../addon';
import { podPort, recorded } from '../recorded';

export const FLAGGER_CHART: RepositoryChart = {
  repository: 'oci://ghcr.io/fluxcd/charts',
  name: 'flagger',
  version: '1.44.0',
};

export function flaggerFacts(withPrometheus: boolean): ChartFacts {
  const prometheus = withPrometheus ? ['flagger-prometheus'] : [];
  const both = ['flagger', ...prometheus];
  return recorded(FLAGGER_CHART, {
    renders: {
      ClusterRole: both,
      ClusterRoleBinding: both,
      ConfigMap: prometheus,
      Deployment: both,
      Service: prometheus,
      ServiceAccount: both,
    },
    images: [
      { image: 'ghcr.io/fluxcd/flagger', repositoryKeys: ['image.repository'] },
      ...prometheus.map(() => ({
        image: 'docker.io/prom/prometheus',
        values: ({ reference }: { reference: string }) => ({ prometheus: { image: reference } }),
      })),
    ],
    pullSecretValues: (pullSecret) => ({
      image: { pullSecret },
      prometheus: withPrometheus ? { pullSecret } : undefined,
    }),
  });
}

/** The name by which Flagger's documentation has Canaries call it. */
export const LOAD_TESTER = 'flagger-loadtester';

export const LOAD_TESTER_CHART: RepositoryChart = {
  repository: 'https://flagger.app',
  name: 'loadtester',
  version: '0.30.0',
};

export const LOAD_TESTER_FACTS = recorded(LOAD_TESTER_CHART, {
  images: [{ image: 'ghcr.io/fluxcd/flagger-loadtester', repositoryKeys: ['image.repository'] }],
  pullSecretValues: (pullSecret) => ({ image: { pullSecret } }),
});

/** Canaries name the metrics servers, webhooks and load targets that these call. `values` are the user's. */
export function flaggerTraffic(
  namespace: string,
  { prometheus, values }: { prometheus: boolean; values?: JsonObject },
): Traffic[] {
  const part = (name: string, label: string, port: number, from: string[]): Traffic => ({
    name,
    namespace,
    labels: named(label),
    listens: [{ port, services: name === 'flagger' ? [] : [name], from }],
    reaches: 'anywhere',
  });
  const server = 'flagger-prometheus';
  return [
    { ...part('flagger', 'flagger', 8080, ['prometheus', server]), config: values },
    ...(prometheus ? [part(server, server, podPort(FLAGGER_CHART, server), ['flagger', server])] : []),
  ];
}

/** It runs any command that it is sent. The namespace may be a mesh's, which we must not close. */
export function loadTesterTraffic(namespace: string): Traffic {
  return {
    name: LOAD_TESTER,
    namespace,
    labels: named('loadtester'),
    listens: [{ port: podPort(LOAD_TESTER_CHART, LOAD_TESTER), services: [LOAD_TESTER] }],
    reaches: 'anywhere',
    leavesNamespaceOpen: true,
  };
}
