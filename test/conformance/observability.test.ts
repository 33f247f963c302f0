import { Minio } from '../../lib/components/object-storage/minio';
import { environmentOf } from '../../lib/kernel/environment';
import { BOTH_CONTROLLERS, DISCARD_ALL, INGRESS, onS3 } from '../support/observability';
import { conforms } from './support';

const EXPORTERS = ['node-exporter', 'x509-certificate-exporter-control-plane', 'x509-certificate-exporter-data-plane'];
const services = { ingress: INGRESS };

conforms(
  'prometheus',
  {
    services,
    modules: {
      monitoring: {
        type: 'prometheus',
        alertmanager: { slackWebhookUrl: { name: 'slack' }, deadManSwitchWebhookUrl: { name: 'heartbeat' } },
        grafana: { basicAuthIngress: true },
        prometheusAdapter: { installEnhancedHPAMetrics: false },
      },
    },
  },
  { perNode: EXPORTERS, install: false },
);

conforms(
  'prometheusAgent',
  {
    services,
    modules: {
      monitoring: {
        type: 'prometheusAgent',
        prometheusAgent: { remoteWrite: [{ url: 'https://metrics.example.com/push', bearerToken: 'token' }] },
      },
    },
  },
  { perNode: EXPORTERS },
);

conforms(
  'Mimir, Loki and Tempo on MinIO',
  {
    services: { ingress: BOTH_CONTROLLERS },
    common: { storageClass: 'fast' },
    modules: {
      monitoring: { type: 'mimir' },
      logging: { type: 'loki', loki: { tsdbStartDate: '2024-11-20' } },
      tracing: { type: 'tempo' },
    },
  },
  { perNode: EXPORTERS },
);

conforms(
  'Mimir, Loki and Tempo on external S3',
  {
    modules: {
      monitoring: {
        type: 'mimir',
        mimir: onS3('metrics', { region: 'eu-west-1' }),
        prometheusAdapter: { resourceMetrics: false },
      },
      logging: {
        type: 'loki',
        loki: { ...onS3('logs', { credentials: { name: 'own', keys: { accessKeyId: 'id' } } }), storeErrors: true },
      },
      tracing: { type: 'tempo', tempo: onS3('traces', { insecure: true }) },
    },
  },
  { perNode: EXPORTERS, install: false },
);

conforms('a single OpenSearch', {
  services,
  modules: { logging: { type: 'opensearch', opensearch: { type: 'single' } } },
});

conforms(
  'three OpenSearch nodes',
  { modules: { logging: { type: 'opensearch', opensearch: { type: 'triple' } } } },
  { install: false },
);

conforms('custom outputs', { modules: { logging: { type: 'customOutputs', customOutputs: DISCARD_ALL } } });

conforms(
  'a standalone MinIO',
  {},
  {
    add(chart) {
      const { report } = environmentOf(chart);
      const buckets = [{ name: 'backups' }];
      new Minio(chart, {
        name: 'minio',
        namespace: 'store',
        mode: 'standalone',
        buckets,
        holds: 'the backups',
        report,
        placedLike: [],
      });
    },
  },
);
