import { type ChartFacts, defineService, instance, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { recorded } from '../recorded';
import type { DnsZones } from './props';

export const EXTERNAL_DNS_NAMESPACE = 'external-dns';

export const EXTERNAL_DNS_CHART: RepositoryChart = {
  repository: 'https://kubernetes-sigs.github.io/external-dns',
  name: 'external-dns',
  version: '1.21.1',
};

/** The zones in which the cluster may write records. */
export const DNS_ZONES = defineService<DnsZones>('flotilla/dns-zones');

/** The release, unit and service account of a zone. */
export function externalDnsName(zone: string): string {
  return `external-dns-${zone}`;
}

export function externalDnsFacts(name: string): ChartFacts {
  return recorded(EXTERNAL_DNS_CHART, {
    renders: {
      ClusterRole: [name],
      ClusterRoleBinding: [`${name}-viewer`],
      Deployment: [name],
      Service: [name],
      ServiceAccount: [name],
    },
    images: [{ image: 'registry.k8s.io/external-dns/external-dns', repositoryKeys: ['image.repository'] }],
    pullSecretValues: (secret) => ({ imagePullSecrets: [{ name: secret }] }),
  });
}

export function externalDnsTraffic(name: string): Traffic[] {
  const namespace = EXTERNAL_DNS_NAMESPACE;
  return [{ name, namespace, labels: instance(name), listens: [scrapedOn(7979)], reaches: 'anywhere' }];
}
