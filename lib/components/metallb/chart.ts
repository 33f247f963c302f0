import { component, openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { recorded } from '../recorded';

/** The chart's CRDs name this namespace in their conversion webhook. */
export const METALLB_NAMESPACE = 'metallb-system';

export const METALLB_METRICS_PORT = 9120;

export const METALLB_CHART: RepositoryChart = {
  repository: 'https://metallb.github.io/metallb',
  name: 'metallb',
  version: '0.16.1',
};

export const METALLB_FACTS = recorded(METALLB_CHART, {
  minKubernetes: '1.19',
  images: ['controller', 'speaker'].map((part) => ({
    image: `quay.io/metallb/${part}`,
    repositoryKeys: [`${part}.image.repository`],
  })),
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export function metallbTraffic(): Traffic[] {
  const namespace = METALLB_NAMESPACE;
  return [
    {
      name: 'metallb-controller',
      namespace,
      labels: component('metallb', 'controller'),
      listens: [openOn(9443), scrapedOn(METALLB_METRICS_PORT)],
      reaches: 'api-server',
    },
  ];
}
