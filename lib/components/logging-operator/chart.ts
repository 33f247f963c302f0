import type { RepositoryChart } from '../../addon';
import { recorded } from '../recorded';

export const LOGGING_NAMESPACE = 'logging';

export const OPERATOR = 'logging-operator';
const VERSION = '6.7.0';
export const OPERATOR_CHART: RepositoryChart = {
  repository: 'oci://ghcr.io/kube-logging/helm-charts',
  name: OPERATOR,
  version: VERSION,
};

export const LOGGING_API = 'logging.banzaicloud.io/v1beta1';
export const TAILERS_API = 'logging-extensions.banzaicloud.io/v1alpha1';

/** What the operator runs. We always name them, so that a mirror can be told what to hold. */
export const AGENT_IMAGES = {
  fluentd: `ghcr.io/kube-logging/logging-operator/fluentd:${VERSION}-full`,
  configReloader: `ghcr.io/kube-logging/logging-operator/config-reloader:${VERSION}`,
  fluentBit: 'ghcr.io/fluent/fluent-bit:5.0.5',
  eventRouter: 'ghcr.io/kube-logging/eventrouter:1.0.0',
} as const;

export const OPERATOR_FACTS = recorded(OPERATOR_CHART, {
  minKubernetes: '1.22',
  packedSize: 580_000,
  images: [{ image: `ghcr.io/kube-logging/logging-operator:${VERSION}`, repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});
