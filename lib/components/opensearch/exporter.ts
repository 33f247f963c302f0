import { guardTraffic, named, type Placement, scrapedOn, type Unit, useImage, usePullSecrets } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { OPENSEARCH_URL } from './chart';

export const EXPORTER = 'opensearch-exporter';
const IMAGE = 'quay.io/prometheuscommunity/elasticsearch-exporter:v1.11.0';
const PORT = 9114;

/** Turns OpenSearch's health into metrics. It is no sidecar, so that turning monitoring on restarts no node. */
export function addExporter(unit: Unit, placement: Placement): void {
  const namespace = LOGGING_NAMESPACE;
  const labels = named(EXPORTER);
  const container = {
    name: 'exporter',
    image: useImage(unit, IMAGE).reference,
    args: [`--es.uri=${OPENSEARCH_URL}`, '--es.all', `--web.listen-address=:${PORT}`],
    ports: [{ name: 'metrics', containerPort: PORT }],
    readinessProbe: { httpGet: { path: '/healthz', port: 'metrics' } },
    resources: { requests: { cpu: '10m', memory: '32Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
  const pod = {
    ...placement,
    automountServiceAccountToken: false,
    imagePullSecrets: usePullSecrets(unit, namespace),
    securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [container],
  };
  unit.add({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: EXPORTER, namespace, labels },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  });
  guardTraffic(unit, () => [
    { name: EXPORTER, namespace, labels, listens: [scrapedOn(PORT)], calls: [OPENSEARCH_URL] },
  ]);
}
