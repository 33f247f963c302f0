import { checkIngressKeys, checkResources, type Reporter } from '../../addon';
import { checkOutputSpec } from '../../components/logging-operator/custom-outputs';
import { checkCentralLoki } from '../../components/loki/central';
import { checkObjectStorage } from '../../components/object-storage/external-bucket';
import { checkMinio } from '../../components/object-storage/minio';
import type { LoggingConfig } from './props';

export function checkLogging(config: LoggingConfig, report: Reporter): void {
  const { type, opensearch, loki, customOutputs } = config;
  if (type === 'none') return;
  const { cerebro, ...ingresses } = config.overrides?.ingresses ?? {};
  checkIngressKeys(ingresses, ['opensearchDashboards', 'minio'], report.at('overrides', 'ingresses'));
  const retired = [config.cerebro && ['cerebro'], cerebro && ['overrides', 'ingresses', 'cerebro']];
  for (const path of retired) {
    if (path) report.at(...path).warn('is deprecated and has no effect: Cerebro is not installed', 'remove it');
  }
  for (const agent of ['fluentd', 'fluentbit'] as const) {
    checkResources(config.operator?.[agent]?.resources, report.at('operator', agent, 'resources'));
  }
  if (type === 'loki' && loki?.central) {
    checkCentralLoki(loki.central, report.at(type, 'central'));
    return;
  }
  if (type !== 'customOutputs') checkMinio(config.minio, report.at('minio'));
  if (type === 'loki') {
    checkResources(loki?.resources, report.at(type, 'resources'));
    checkObjectStorage(loki, report.at(type));
    if (loki?.storeErrors && loki.backend !== 'externalEndpoint') {
      report.at(type, 'storeErrors').warn('has no effect unless backend is externalEndpoint', 'remove it');
    }
  } else if (!config[type]) {
    const fix = type === 'opensearch' ? 'add it, with type single or triple' : 'add it, with an output for each flow';
    report.at(type).error(`is required when type is ${type}`, fix);
  } else if (type === 'opensearch') {
    checkResources(opensearch?.resources, report.at(type, 'resources'));
  } else {
    for (const [key, spec] of Object.entries(customOutputs ?? {})) {
      if (spec !== undefined) checkOutputSpec(spec, report.at(type, key));
    }
  }
}
