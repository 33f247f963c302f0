import { createHash } from 'node:crypto';
import { deepMerge, type JsonObject, listAt, mapAt, settle, stringAt } from '../../base/json';
import { secondsOf } from '../../base/schema/durations';
import { withValue } from '../../base/with-value';
import type { KubernetesObject } from '../../kernel/kubernetes';
import { annotated } from '../../kernel/protection/marks';
import { withBothSecretMaps } from './ignored-fields';
import type { Installation } from './installation';
import {
  ARGO_API,
  applicationName,
  CASCADE,
  COMPARE_OPTIONS,
  LABELS,
  NOTES,
  projectName,
  RENDER_PATHS,
  SYNC_WAVE,
} from './names';
import type { Step } from './waves';

const SYNC_OPTIONS = [
  // A large CRD does not fit into the annotation of a client-side apply.
  'ServerSideApply=true',
  'RespectIgnoreDifferences=true',
  // An operator may define a kind between a chart's objects and its hooks.
  'SkipDryRunOnMissingResource=true',
  'PrunePropagationPolicy=background',
];

/**
 * A setting with no effect, which fixes the type of the source. If a stray file kept a removed folder in being, Argo CD
 * would otherwise read it as a folder with no manifests, and prune what is to be left running.
 */
const KUSTOMIZE = { ignoreMissingComponents: true };

/**
 * kustomize unpacks a chart into the checkout with no lock, so a second render could see half of it. Argo CD gives a
 * source that names a component the checkout to itself, and cleans up after it.
 */
const ONE_AT_A_TIME = { ...KUSTOMIZE, components: ['none'] };

export const WITHOUT_END = -1;
/** Argo CD runs no finalizer while it retries a sync. So the retries end, and the root starts them again. */
const RETRIES_BEFORE_DELETION = 10;

/** At the newest commit, since a Secret, a CRD or a fix may come at any time. */
export function retryPolicy(limit: number, maxDuration = '30s'): JsonObject {
  return { limit, refresh: true, backoff: { duration: '5s', factor: 2, maxDuration } };
}

/** The Application that installs one part of a unit. */
export function applicationOf(cluster: string, step: Step, argo: Installation): KubernetesObject {
  const { unit, part, wave, isAwaited } = step;
  const { kustomization = {}, metadata = {}, application: own = {} } = unit.info;
  const paused = part.paused || kustomization.suspend === true;
  const isKept = part.kept || paused || kustomization.prune === false;
  const ignored = [...part.ignoreDifferences, ...listAt(own, 'ignoreDifferences')].map(withBothSecretMaps);
  const syncOptions = [...SYNC_OPTIONS, ...part.syncOptions, ...listAt(own, 'syncPolicy', 'syncOptions')];
  const spec = deepMerge(
    {
      project: projectName(cluster),
      source: { ...argo.source(cluster, part.folder), kustomize: part.pullsChart ? ONE_AT_A_TIME : KUSTOMIZE },
      destination: { ...argo.destination(cluster), namespace: part.namespace },
      syncPolicy: {
        automated: paused ? { enabled: false } : { prune: part.prunes, selfHeal: part.selfHeals, allowEmpty: true },
        retry: retryPolicy(isKept ? WITHOUT_END : RETRIES_BEFORE_DELETION, stringAt(kustomization, 'retryInterval')),
      },
    },
    own,
    { ignoreDifferences: ignored.length > 0 ? ignored : undefined, syncPolicy: { syncOptions } },
  );
  const annotations = {
    ...metadata.annotations,
    ...part.annotations,
    [SYNC_WAVE]: String(wave),
    // The API server knows every default, and so reports no difference where there is none.
    [COMPARE_OPTIONS]: 'ServerSideDiff=true',
    // Argo CD can compare two commits, and not two artifacts.
    [RENDER_PATHS]: argo.isGit ? ['.', part.alsoReads].filter(Boolean).join(';') : undefined,
    [NOTES.release]: part.release?.address,
    [NOTES.dependsOn]: part.release?.dependsOn.join() || undefined,
    [NOTES.awaited]: isAwaited && !paused && kustomization.wait !== false ? 'true' : undefined,
    [NOTES.timeout]: String(secondsOf(stringAt(kustomization, 'timeout') ?? part.timeout ?? '5m')),
  };
  const application = {
    apiVersion: ARGO_API,
    kind: 'Application',
    metadata: {
      name: applicationName(cluster, part.id),
      namespace: argo.namespace,
      labels: { ...metadata.labels, [LABELS.cluster]: cluster, [LABELS.unit]: unit.name },
      annotations,
      finalizers: isKept ? undefined : [CASCADE],
    },
    spec,
  };
  return withBookkeeping(settle(application) as KubernetesObject);
}

/** The root replaces an Application whole, which ends its running sync. So the new one asks for a sync of its own. */
function withBookkeeping(application: KubernetesObject): KubernetesObject {
  // Without the path, so that a tree which moves in its repository differs in nothing else.
  const placeless = withValue(application, ['spec', 'source', 'path'], undefined);
  const digest = createHash('sha256').update(JSON.stringify(placeless));
  const { automated, retry, syncOptions } = mapAt(application, 'spec', 'syncPolicy');
  const { enabled = true, prune } = mapAt(automated);
  const operation = { initiatedBy: { automated: true }, retry, sync: { prune, syncOptions } };
  return {
    ...annotated(application, { [NOTES.digest]: digest.digest('hex').slice(0, 12) }),
    operation: automated && enabled ? operation : undefined,
  };
}

/** An Application of a tree, without what only repeats its other fields. */
export function withoutBookkeeping({ operation: _, ...application }: KubernetesObject): KubernetesObject {
  return annotated(application as KubernetesObject, { [NOTES.digest]: undefined });
}
