import type { JsonObject } from '../addon';
import type { BundleJob } from './content';
import { isSet, warnOfOptions, warnOfRolloutAndStates } from './lost-options';

/** What a bundle consists of on one cluster. */
export interface Shape {
  readonly hasChart: boolean;
  readonly hasManifests: boolean;
  readonly paused: boolean;
}

/** Options that Flux has no equivalent for, with what happens instead. */
const NO_EQUIVALENT: Readonly<Record<string, string>> = {
  deleteNamespace: 'a Namespace is never pruned: delete it by hand',
  'ignore.conditions': "Flux judges readiness by itself; a Kustomization's healthCheckExprs can overrule it",
  downstreamResources: 'make them on each cluster, as with External Secrets',
  'correctDrift.keepFailHistory': 'Flux undoes drift without a Helm revision',
  'helm.disableDNS': "whether charts may look names up is a setting of Flux's helm-controller",
  'helm.disableDependencyUpdate': 'Flux fetches the dependencies that a chart lacks',
};

/** Options of a release. Fleet makes one of manifests too, and Flux does not. */
const RELEASE_ONLY: readonly string[] = [
  'helm.releaseName',
  'helm.atomic',
  'helm.force',
  'helm.maxHistory',
  'correctDrift.force',
  'forceSyncGeneration',
];

/** Names each option that is set and that Flux cannot carry out. */
export function warnOfLostOptions(job: BundleJob, { hasChart, hasManifests }: Shape): void {
  const { resolved, report } = job;
  const { options } = resolved;
  warnOfOptions(job, 'Flux', NO_EQUIVALENT);
  if (!hasChart && RELEASE_ONLY.some((name) => isSet(job, name))) {
    // The same words for every bundle, so that it is printed once.
    report.advise(
      `Flux applies plain manifests without Helm, so on bundles with no chart it ignores ${RELEASE_ONLY.join(', ')}`,
      'leave them in place: Rancher Fleet still acts on them, and without releaseName it would install anew',
    );
  }
  if (hasManifests && options.correctDrift?.enabled === false) {
    resolved.at('correctDrift', 'enabled').warn('Flux has no equivalent for manifests, whose drift it always undoes');
  }
  if (!hasChart && options.helm?.takeOwnership === false) {
    resolved.at('helm', 'takeOwnership').warn('Flux has no equivalent for manifests, which always adopt what exists');
  }
  warnOfRolloutAndStates(job, 'Flux');
  if (options.serviceAccount) {
    const places = [hasChart && "the release's namespace", hasManifests && 'flux-system'].filter(Boolean).join(' and ');
    report.advise(`Flux looks for the service account ${options.serviceAccount} in ${places}`, 'make it there');
  }
}

/** The bundle's options as fields of its Flux Kustomization; absent when there are none. */
export function kustomizationSpec(
  { resolved, config }: BundleJob,
  { hasManifests, paused }: Shape,
): JsonObject | undefined {
  const { serviceAccount, helm } = resolved.options;
  const spec = {
    // A release is suspended by its own field, which only a running Kustomization delivers.
    suspend: (paused && hasManifests) || undefined,
    serviceAccountName: hasManifests ? serviceAccount : undefined,
    timeout: timeoutOf(helm?.timeoutSeconds),
    ...config.flux?.kustomization,
  };
  return Object.values(spec).some((value) => value !== undefined) ? spec : undefined;
}

/** Fleet has Helm wait only if asked to. But a HelmRelease is ready when Helm is done, so a bundle with dependents waits. */
export function waitSpec({ resolved }: BundleJob, hasDependents: boolean): JsonObject {
  const { timeoutSeconds, waitForJobs } = resolved.options.helm ?? {};
  const action = { disableWait: timeoutOf(timeoutSeconds) || waitForJobs || hasDependents ? undefined : true };
  return { install: action, upgrade: action };
}

/** The bundle's options as fields of its HelmRelease. */
export function releaseSpec({ resolved }: BundleJob, { paused }: Shape, ignore: readonly JsonObject[]): JsonObject {
  const { serviceAccount, correctDrift, helm = {} } = resolved.options;
  const timeout = timeoutOf(helm.timeoutSeconds);
  const action = {
    disableWaitForJobs: !helm.waitForJobs || undefined,
    disableSchemaValidation: helm.skipSchemaValidation || undefined,
  };
  return {
    suspend: paused || undefined,
    serviceAccountName: serviceAccount,
    timeout,
    maxHistory: helm.maxHistory === 0 ? 2 : helm.maxHistory,
    install: {
      ...action,
      disableTakeOwnership: helm.takeOwnership === false || undefined,
      remediation: { remediateLastFailure: helm.atomic || undefined },
    },
    upgrade: {
      ...action,
      force: helm.force || (correctDrift?.enabled && correctDrift.force) || undefined,
      remediation: { remediateLastFailure: helm.atomic ?? false },
    },
    driftDetection: {
      mode: correctDrift?.enabled ? 'enabled' : 'warn',
      ignore: ignore.length > 0 ? ignore : undefined,
    },
  };
}

export function timeoutOf(seconds = 0): string | undefined {
  return seconds > 0 ? `${seconds}s` : undefined;
}
