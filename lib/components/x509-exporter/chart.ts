import { type ChartFacts, instance, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';

export const X509 = 'x509-certificate-exporter';
export const X509_CHART: RepositoryChart = { repository: 'oci://quay.io/enix/charts', name: X509, version: '4.2.0' };

const ACCOUNTS = [X509, `${X509}-node`];
const DAEMON_SETS = [`${X509}-control-plane`, `${X509}-data-plane`];

export const X509_FACTS: ChartFacts = {
  needs: ['monitoring.coreos.com'],
  renders: {
    ClusterRole: ACCOUNTS,
    ClusterRoleBinding: ACCOUNTS,
    ConfigMap: [...DAEMON_SETS, `${X509}-secrets`],
    DaemonSet: DAEMON_SETS,
    Deployment: [X509],
    PrometheusRule: [X509],
    Service: [X509],
    ServiceAccount: ACCOUNTS,
    ServiceMonitor: [X509],
  },
  images: [{ image: 'quay.io/enix/x509-certificate-exporter:4.2.0', registryKeys: ['image.registry'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
};

export function x509Traffic(): Traffic[] {
  const listens = [scrapedOn(9793)];
  return [{ name: X509, namespace: MONITORING_NAMESPACE, labels: instance(X509), listens, reaches: 'api-server' }];
}
