import type { KubernetesObject } from '../../kernel/kubernetes';
import { retryPolicy, WITHOUT_END } from './application';
import type { Installation } from './installation';
import { ARGO_API, COMPARE_OPTIONS, LABELS, NOTES, projectName, RENDER_PATHS, rootName } from './names';

export const APPLICATIONS_FOLDER = 'applications';

/**
 * Hides the digest of an Application whose sync has to start again, so that the root finds it changed and replaces it.
 * That is a sync that has failed, or one that is behind a newer commit: with hooks, it would wait for its workloads
 * without a limit. A running hook gets its time first.
 */
const STALLED_SYNC = `select(
  .status.operationState as $sync
  | $sync.phase == "Failed" or $sync.phase == "Error" or (
    $sync.phase == "Running" and $sync.finishedAt == null
    and ($sync.syncResult.revision // "") != "" and $sync.syncResult.revision != .status.sync.revision
    and (
      now - ($sync.startedAt | fromdateiso8601) > (.metadata.annotations["${NOTES.timeout}"] | tonumber)
      or (.status.sync.status == "OutOfSync" and all($sync.syncResult.resources[]?; .hookType == null or .hookPhase != "Running"))
    )
  )
) | .metadata.annotations["${NOTES.digest}"]`;

/** The one Application that the user applies. It has no finalizer, so deleting it deletes nothing else. */
export function rootApplication(cluster: string, argo: Installation): KubernetesObject {
  return {
    apiVersion: ARGO_API,
    kind: 'Application',
    metadata: {
      name: rootName(cluster),
      namespace: argo.namespace,
      labels: { [LABELS.cluster]: cluster },
      annotations: { [COMPARE_OPTIONS]: 'ServerSideDiff=false', ...(argo.isGit && { [RENDER_PATHS]: '.' }) },
    },
    spec: {
      project: projectName(cluster),
      source: argo.source(cluster, APPLICATIONS_FOLDER),
      destination: argo.ownDestination,
      ignoreDifferences: [
        { group: 'argoproj.io', kind: 'Application', jsonPointers: ['/operation'], jqPathExpressions: [STALLED_SYNC] },
      ],
      syncPolicy: {
        automated: { prune: true, selfHeal: true, allowEmpty: true },
        retry: retryPolicy(WITHOUT_END, '10s'),
        // It waits only for what it has just written, so a stuck unit holds up one attempt and no later one.
        syncOptions: ['ApplyOutOfSyncOnly=true', 'Replace=true', 'PruneLast=true', 'PrunePropagationPolicy=background'],
      },
    },
  };
}

/** Lets a cluster's Applications read the tree's repository, and write to that cluster and to Argo CD's namespace. */
export function projectOf(cluster: string, argo: Installation): KubernetesObject {
  return {
    apiVersion: ARGO_API,
    kind: 'AppProject',
    metadata: { name: projectName(cluster), namespace: argo.namespace, labels: { [LABELS.cluster]: cluster } },
    spec: {
      sourceRepos: [argo.remote.url],
      destinations: [
        { ...argo.destination(cluster), namespace: '*' },
        ...(argo.isCentral ? [argo.ownDestination] : []),
      ],
      clusterResourceWhitelist: [{ group: '*', kind: '*' }],
    },
  };
}
