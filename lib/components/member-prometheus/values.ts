import { deepMerge, type JsonObject, listAt, type Placement, shieldFromTpl, stringAt } from '../../addon';
import { collectorValues } from '../kube-prometheus-stack/values';
import { NO_CLIENT_CERTIFICATE, TLS_FILE, tlsVolume } from '../thanos/mutual-tls';
import { OBJSTORE_KEY } from '../thanos/object-store';
import type { SidecarPrometheusOptions } from '../thanos/sidecar';
import { OPERATOR } from './chart';

const SPEC = ['prometheus', 'prometheusSpec'];

export function memberValues(options: SidecarPrometheusOptions, placement: Placement): JsonObject {
  const { cluster, objectStoreSecret, identity, exposed } = options;
  return deepMerge(collectorValues({ placement, kubeStateMetricsPlacement: placement, remoteWrite: [] }), {
    fullnameOverride: 'prometheus',
    crds: { enabled: true },
    defaultRules: { create: false },
    prometheusOperator: { fullnameOverride: OPERATOR },
    prometheus: {
      serviceAccount: identity?.annotations && { annotations: identity.annotations },
      thanosServiceExternal: { enabled: true, type: exposed ? 'LoadBalancer' : 'ClusterIP' },
      prometheusSpec: {
        podMetadata: identity?.podLabels && { labels: identity.podLabels },
        disableCompaction: true,
        externalLabels: { cluster: shieldFromTpl(cluster) },
        thanos: { objectStorageConfig: { existingSecret: { name: objectStoreSecret, key: OBJSTORE_KEY } } },
      },
    },
  });
}

/** The user's values with mutual TLS. Helm replaces a list whole, so theirs are added to. */
export function withSidecarTls(secretName: string, theirs: JsonObject | undefined): JsonObject {
  const { volume, mount } = tlsVolume(secretName);
  const grpcServerTlsConfig = { certFile: TLS_FILE, keyFile: TLS_FILE, caFile: TLS_FILE };
  const volumes = [...listAt(theirs, ...SPEC, 'volumes'), volume];
  const volumeMounts = [...listAt(theirs, ...SPEC, 'thanos', 'volumeMounts'), mount];
  return deepMerge({ prometheus: { prometheusSpec: { thanos: { grpcServerTlsConfig } } } }, theirs, {
    prometheus: { prometheusSpec: { volumes, thanos: { volumeMounts } } },
  });
}

/** Says so if the final values let any caller read the sidecar. */
export function sidecarTlsProblem(values: JsonObject): string | undefined {
  return stringAt(values, ...SPEC, 'thanos', 'grpcServerTlsConfig', 'caFile') ? undefined : NO_CLIENT_CERTIFICATE;
}
