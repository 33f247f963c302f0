import {
  type CommonProps,
  type JsonObject,
  KEEP_ON_UNINSTALL,
  listAt,
  mapAt,
  resolvePlacement,
  stringAt,
} from '../../addon';
import { GRAFANA_PORT, type HubGrafanaOptions, thanosSource } from './options';

export function hubGrafanaValues(
  { password, thanosUrl, overrides }: HubGrafanaOptions,
  common: CommonProps,
): JsonObject {
  const { values } = overrides;
  const own = Object.values(mapAt(values, 'datasources')).flatMap((file) => listAt(file, 'datasources'));
  const thanos = thanosSource(own, thanosUrl);
  return {
    fullnameOverride: 'grafana',
    ...resolvePlacement(common),
    admin: { existingSecret: password.name, passwordKey: password.key('password') },
    // Without it the chart looks for the user's name in the Secret too.
    env: stringAt(values, 'admin', 'userKey')
      ? undefined
      : { GF_SECURITY_ADMIN_USER: stringAt(values, 'adminUser') ?? 'admin' },
    service: { port: GRAFANA_PORT },
    datasources: thanos && { 'thanos.yaml': { apiVersion: 1, datasources: [thanos] } },
    // A second pod could not mount the volume, so the old one has to go first.
    deploymentStrategy: { type: 'Recreate' },
    persistence: {
      enabled: true,
      storageClassName: common.storageClass,
      annotations: KEEP_ON_UNINSTALL,
      lookupVolumeName: false,
    },
    // It runs as root, and the pod's fsGroup opens the volume already.
    initChownData: { enabled: false },
    // The monitoring module's Grafana has a ClusterRole of the same name.
    rbac: { namespaced: true },
    testFramework: { enabled: false },
  };
}
