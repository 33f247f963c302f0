import { checkIngressKeys, checkResources, quantityValue, type Reporter } from '../../addon';
import { checkRemoteWrite } from '../../components/kube-prometheus-stack/remote-write';
import { checkRoutes } from '../../components/kube-prometheus-stack/routes';
import { PROMETHEUS_STORAGE_SIZE } from '../../components/kube-prometheus-stack/values';
import { checkBucket } from '../../components/object-storage/storage';
import type { MonitoringConfig, PrometheusConfig } from './props';

const INGRESS_KEYS = ['prometheus', 'alertmanager', 'grafana', 'grafanaBasicAuth', 'minio'];

export function checkMonitoring(config: MonitoringConfig, report: Reporter): void {
  const { type } = config;
  if (type === 'none') return;
  checkIngressKeys(config.overrides?.ingresses, INGRESS_KEYS, report.at('overrides', 'ingresses'));
  const block = type === 'prometheusAgent' ? type : 'prometheus';
  const { resources, remoteWrite = [] } = config[block] ?? {};
  checkResources(resources, report.at(block, 'resources'));
  checkRemoteWrite(remoteWrite, report.at(block, 'remoteWrite'));
  if (type === 'prometheusAgent') {
    if (remoteWrite.length === 0) {
      report
        .at(block, 'remoteWrite')
        .warn('is empty, so the agent throws away all that it gathers', 'add a target with a url');
    }
    return;
  }
  checkRoutes(config.alertmanager?.routes ?? {}, report.at('alertmanager', 'routes'));
  checkRetentionSize(config.prometheus, report.at('prometheus', 'retentionSize'));
  checkResources(config.prometheusAdapter?.resources, report.at('prometheusAdapter', 'resources'));
  if (type === 'mimir') checkBucket('mimir', config.mimir, config.minio, report);
}

function checkRetentionSize(
  { retentionSize, storageSize = PROMETHEUS_STORAGE_SIZE }: PrometheusConfig = {},
  report: Reporter,
): void {
  // Prometheus counts in powers of two, with or without the i.
  const bytes = retentionSize && quantityValue(retentionSize.replace(/([KMGTPE])i?B$/, '$1i').replace(/B$/, ''));
  if (bytes && bytes >= quantityValue(storageSize)) {
    report.warn(`is not below the volume's ${storageSize}, so the volume can fill up`, 'lower it, or leave it out');
  }
}
