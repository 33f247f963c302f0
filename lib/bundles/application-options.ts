import { groupOf, type JsonObject, type Reporter } from '../addon';
import type { BundleJob } from './content';
import { type Shape, timeoutOf } from './flux-options';
import { warnOfOptions, warnOfRolloutAndStates } from './lost-options';
import type { ComparePatch } from './option-props';

const ENGINE = 'Argo CD';

/** Options that Argo CD has no equivalent for, with what happens instead. */
const NO_EQUIVALENT: Readonly<Record<string, string>> = {
  deleteNamespace: 'a Namespace is never pruned: delete it by hand',
  serviceAccount: 'it installs with its own rights, unless you set up impersonation in the AppProject',
  'ignore.conditions': 'it judges health by itself; a health check in argocd-cm can overrule it',
  downstreamResources: 'make them on each cluster, as with External Secrets',
  'correctDrift.force': 'it undoes drift by applying, and replaces nothing',
  'correctDrift.keepFailHistory': 'there is no Helm release, and so no history',
  'helm.atomic': 'it never rolls back, and retries a failed sync',
  'helm.force': 'it applies, and replaces nothing',
  'helm.maxHistory': 'there is no Helm release, and so no history',
  'helm.skipSchemaValidation': "the values must fit the chart's schema",
};

/** Names each option that is set and that Argo CD cannot carry out. */
export function warnOfLostApplicationOptions(job: BundleJob, { hasChart }: Shape): void {
  const { resolved, config, report } = job;
  const { deleteCRDResources, helm } = resolved.options;
  warnOfOptions(job, ENGINE, NO_EQUIVALENT);
  warnOfRolloutAndStates(job, ENGINE);
  if (deleteCRDResources) {
    const fix = `${hasChart ? "a chart's CRDs" : 'the CRDs of a removed bundle'} stay: delete them by hand`;
    resolved.at('deleteCRDResources').warn(`${ENGINE} has no equivalent`, fix);
  }
  if (helm?.takeOwnership === false) {
    resolved.at('helm', 'takeOwnership').warn(`${ENGINE} has no equivalent, and always adopts what exists`);
  }
  if (config.imageScans?.length) report.at('imageScans').warn(`${ENGINE} has no equivalent`, 'use Renovate');
}

/** The bundle's options as props of its units. */
export function applicationOptions(
  { resolved, config }: BundleJob,
  { hasChart, paused }: Shape,
): { kustomization: JsonObject; application: JsonObject } {
  const { correctDrift, diff, forceSyncGeneration, helm } = resolved.options;
  // As under Flux: drift in a chart is undone on request, and drift in manifests by default.
  const selfHeal = correctDrift?.enabled ?? !hasChart;
  return {
    kustomization: {
      suspend: paused || undefined,
      timeout: timeoutOf(helm?.timeoutSeconds),
      ...config.flux?.kustomization,
    },
    application: {
      syncPolicy: paused ? undefined : { automated: { selfHeal } },
      ignoreDifferences: (diff?.comparePatches ?? []).flatMap((patch) =>
        ignoredFieldsOf(patch, resolved.atItem(patch, 'diff', 'comparePatches')),
      ),
      // An Application that changes is synced again, hooks included.
      info: forceSyncGeneration ? [{ name: 'forceSyncGeneration', value: String(forceSyncGeneration) }] : undefined,
    },
  };
}

function ignoredFieldsOf(patch: ComparePatch, report: Reporter): JsonObject[] {
  const { apiVersion, kind, name, namespace, jsonPointers = [], operations = [] } = patch;
  const pointers = [...jsonPointers];
  for (const [index, { op = '', path }] of operations.entries()) {
    if (op === 'remove' && path) pointers.push(path);
    else report.at('operations', index).warn(`${ENGINE} has no equivalent of the operation "${op}"`, 'use remove');
  }
  if (pointers.length === 0) return [];
  const group = apiVersion ? groupOf({ apiVersion }) || undefined : '*';
  return [
    { group, kind: kind || '*', name: name || undefined, namespace: namespace || undefined, jsonPointers: pointers },
  ];
}
