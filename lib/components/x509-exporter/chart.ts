import { instance, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import { podPort, recorded } from '../recorded';

export const X509 = 'x509-certificate-exporter';
export const X509_CHART: RepositoryChart = { repository: 'oci://quay.io/enix/charts', name: X509, version: '4.2.0' };

export const X509_FACTS = recorded(X509_CHART, {
  needs: ['monitoring.coreos.com'],
  images: [{ image: 'quay.io/enix/x509-certificate-exporter', registryKeys: ['image.registry'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export function x509Traffic(): Traffic[] {
  const listens = [scrapedOn(podPort(X509_CHART, X509))];
  return [{ name: X509, namespace: MONITORING_NAMESPACE, labels: instance(X509), listens, reaches: 'api-server' }];
}
