import { Construct } from 'constructs';
import {
  addSizing,
  declareOwnLogin,
  deepMerge,
  ensureNamespace,
  environmentOf,
  type JsonObject,
  PRIVILEGED_LABELS,
  perNode,
  Release,
  resolvePlacement,
  Unit,
  valueAt,
} from '../../addon';
import { bitnamiAdvisory, bitnamiImages, bitnamiPullSecret, bitnamiStorage } from '../bitnami';
import { isPinned, keepingItems } from '../kurator/fleet-part';
import { OBJSTORE_KEY } from '../thanos/object-store';
import { carriedObjectStore, PROMETHEUS_NAMESPACE, type SidecarPrometheusOptions } from '../thanos/sidecar';
import { type Extra, PROMETHEUS_CHART, prometheusImages, prometheusObjects } from './chart';
import { sidecarTlsProblem, sidecarTlsValues } from './mutual-tls';
import { PROMETHEUS_SIZING } from './sizing';

/** A member's Prometheus as Kurator installs it. */
export class BitnamiPrometheus extends Construct {
  constructor(scope: Construct, options: SidecarPrometheusOptions) {
    super(scope, 'prometheus');
    addSizing(this, PROMETHEUS_SIZING);
    const { objectStoreSecret: secretName, tlsSecret, identity } = options;
    const tls = tlsSecret === undefined ? undefined : sidecarTlsValues(tlsSecret, options.overrides?.values);
    const overrides = { ...options.overrides, values: deepMerge(options.overrides?.values, tls) };
    const { common, drivenBy } = environmentOf(this);
    const placement = resolvePlacement(common);
    const carried = drivenBy === undefined ? undefined : secretName;
    const values = {
      fullnameOverride: 'prometheus',
      ...bitnamiStorage(common),
      operator: placement,
      alertmanager: { ...placement, enabled: false },
      blackboxExporter: { ...placement, enabled: false },
      // `exporters.enabled` would decide for both.
      exporters: {
        'node-exporter': { enabled: options.nodeExporter },
        'kube-state-metrics': { enabled: options.kubeStateMetrics },
      },
      prometheus: {
        ...placement,
        serviceAccount: identity?.annotations && { annotations: identity.annotations },
        podMetadata: identity?.podLabels && { labels: identity.podLabels },
        disableCompaction: true,
        externalLabels: { cluster: options.cluster },
        thanos: {
          create: true,
          service: { type: options.exposed ? 'LoadBalancer' : 'ClusterIP' },
          objectStorageConfig: { secretName, secretKey: OBJSTORE_KEY },
        },
      },
      extraDeploy: carried === undefined ? undefined : [carriedObjectStore(carried)],
    };
    const extras = extrasOf(deepMerge(values, overrides?.values));
    const { images, repairs } = bitnamiImages(prometheusImages(extras), isPinned(this, PROMETHEUS_CHART, overrides));
    declareOwnLogin(this, {
      release: 'prometheus',
      under: 'prometheus.thanos.',
      turnedOff: sidecarTlsProblem,
      secret: tlsSecret && `${PROMETHEUS_NAMESPACE}/${tlsSecret}`,
    });
    const needsHost = extras.includes('node-exporter');
    ensureNamespace(this, PROMETHEUS_NAMESPACE, { labels: needsHost ? PRIVILEGED_LABELS : undefined });
    new Release(new Unit(this, 'fleet-prometheus'), 'prometheus', {
      namespace: PROMETHEUS_NAMESPACE,
      releaseName: options.releaseName,
      chart: PROMETHEUS_CHART,
      provides: ['monitoring.coreos.com'],
      packedSize: 540_000,
      renders: options.releaseName === undefined ? prometheusObjects(extras, carried) : undefined,
      images,
      pullSecretValues: bitnamiPullSecret,
      advisory: bitnamiAdvisory(PROMETHEUS_CHART),
      values: deepMerge(repairs, values, {
        'node-exporter': needsHost ? perNode(placement) : undefined,
        'kube-state-metrics': extras.includes('kube-state-metrics') ? placement : undefined,
      }),
      overrides: keepingItems(overrides, 'extraDeploy', values.extraDeploy),
      spec:
        carried === undefined
          ? undefined
          : { valuesFrom: [{ kind: 'Secret', name: carried, valuesKey: OBJSTORE_KEY }] },
    });
  }
}

function extrasOf(values: JsonObject): Extra[] {
  const exporters = (['node-exporter', 'kube-state-metrics'] as const).filter(
    (name) => valueAt(values, 'exporters', 'enabled') ?? valueAt(values, 'exporters', name, 'enabled'),
  );
  const others = (['alertmanager', 'blackboxExporter'] as const).filter((name) => valueAt(values, name, 'enabled'));
  return [...exporters, ...others];
}
