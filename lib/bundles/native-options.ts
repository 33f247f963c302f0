import { type JsonObject, settle } from '../core/json';
import type { BundleJob } from './content';
import { fleetName } from './names';

/** The options that Rancher Fleet carries out itself, as resolved for one cluster. The values are final by then. */
export function nativeOptions({ name, config, resolved }: BundleJob, paused: boolean): JsonObject {
  const { options } = resolved;
  const { helm = {} } = options;
  const native = {
    labels: config.labels,
    annotations: config.annotations,
    rolloutStrategy: config.rolloutStrategy,
    paused: paused || undefined,
    defaultNamespace: options.namespace ? undefined : resolved.namespace,
    namespace: options.namespace,
    namespaceLabels: options.namespaceLabels,
    namespaceAnnotations: options.namespaceAnnotations,
    createNamespace: options.createNamespace,
    deleteNamespace: options.deleteNamespace,
    serviceAccount: options.serviceAccount,
    keepResources: options.keepResources,
    deleteCRDResources: options.deleteCRDResources,
    forceSyncGeneration: options.forceSyncGeneration,
    correctDrift: options.correctDrift,
    diff: options.diff,
    ignore: options.ignore,
    downstreamResources: options.downstreamResources,
    imageScans: config.imageScans,
    helm: {
      releaseName: helm.releaseName || fleetName(name),
      valuesFrom: helm.valuesFrom,
      timeoutSeconds: helm.timeoutSeconds,
      waitForJobs: helm.waitForJobs,
      atomic: helm.atomic,
      force: helm.force,
      takeOwnership: helm.takeOwnership,
      maxHistory: helm.maxHistory,
      disableDNS: helm.disableDNS,
      skipSchemaValidation: helm.skipSchemaValidation,
      disableDependencyUpdate: helm.disableDependencyUpdate,
    },
  };
  return settle(native) as JsonObject;
}
