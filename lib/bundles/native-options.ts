import { type JsonObject, settle } from '../addon';
import type { BundleJob } from './content';
import { fleetName } from './names';
import { customizesNamespace } from './placement';

/** The options that Rancher Fleet carries out itself, as resolved for one cluster. The values are final by then. */
export function nativeOptions({ name, config, resolved }: BundleJob, paused: boolean): JsonObject {
  const { options } = resolved;
  const { helm = {}, namespaceLabels, namespaceAnnotations } = options;
  const native = {
    labels: config.labels,
    annotations: config.annotations,
    rolloutStrategy: config.rolloutStrategy,
    paused: paused || undefined,
    defaultNamespace: options.namespace ? undefined : resolved.namespace,
    namespace: options.namespace,
    ...(customizesNamespace(config) ? {} : { namespaceLabels, namespaceAnnotations }),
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
      // Fleet's defaults, in place of those that our own releases get.
      timeoutSeconds: helm.timeoutSeconds ?? 0,
      waitForJobs: helm.waitForJobs ?? false,
      takeOwnership: helm.takeOwnership ?? false,
      atomic: helm.atomic,
      force: helm.force,
      maxHistory: helm.maxHistory,
      disableDNS: helm.disableDNS,
      skipSchemaValidation: helm.skipSchemaValidation,
      disableDependencyUpdate: helm.disableDependencyUpdate,
    },
  };
  return settle(native) as JsonObject;
}

/** Names what a fleet.yaml that we write cannot do as the user's own did. */
export function warnOfLostNativeOptions({ config, report }: BundleJob): void {
  for (const [index, { acceptedStates = [] }] of (config.dependsOn ?? []).entries()) {
    if (acceptedStates.every((state) => state === 'Ready' || state === 'Modified')) continue;
    report.at('dependsOn', index, 'acceptedStates').warn('is not carried over: the bundle waits for Ready or Modified');
  }
  if (config.rolloutStrategy?.partitions?.some((one) => one.clusterGroup || one.clusterGroupSelector)) {
    report.advise(
      "a rollout's partitions name groups, and Rancher Fleet gives nothing to a cluster that is in no partition",
      'unless they are groups of a Fleet, see that those ClusterGroups exist, or list them in rancherFleet.clusterGroups',
    );
  }
  if (!config.imageScans?.length) return;
  report.advise(
    "imageScans needs imagescan.enabled in Fleet's chart, and finds new tags without applying them",
    'see "Image scans" in docs/bundles.md',
  );
}
