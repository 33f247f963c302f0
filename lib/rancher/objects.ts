import type { Reporter } from '../base/diagnostics';
import { type JsonObject, settle } from '../base/json';
import { didYouMean } from '../base/suggest';
import type { KubernetesObject, StringMap } from '../kernel/kubernetes';
import { RANCHER_API, RANCHER_FLEET_LABELS, RANCHER_WORKSPACE } from './names';
import type { RancherClusterConfig, RancherGitRepoConfig, RancherGitSettings, RancherGroupConfig } from './props';

function rancherObject(
  kind: string,
  {
    name,
    namespace = RANCHER_WORKSPACE,
    labels = {},
    annotations,
  }: { name: string; namespace?: string; labels?: StringMap; annotations?: StringMap },
  spec: object,
): KubernetesObject {
  return {
    apiVersion: `${RANCHER_API}/v1alpha1`,
    kind,
    metadata: { name, namespace, labels: Object.keys(labels).length > 0 ? labels : undefined, annotations },
    spec: settle(spec) as JsonObject,
  };
}

export function rancherCluster(
  name: string,
  own: StringMap | undefined,
  { namespace, annotations, managedAgent = true, ...spec }: RancherClusterConfig,
): KubernetesObject {
  const labels = { ...own, ...(!managedAgent && { [RANCHER_FLEET_LABELS.nonManagedAgent]: 'true' }) };
  return rancherObject('Cluster', { name, namespace, labels, annotations }, spec);
}

export function rancherGroup({ selector, ...metadata }: RancherGroupConfig): KubernetesObject {
  return rancherObject('ClusterGroup', metadata, { selector });
}

export function rancherGitRepo({ name, namespace, shard, ...spec }: RancherGitRepoConfig): KubernetesObject {
  const labels = shard === undefined ? undefined : { [RANCHER_FLEET_LABELS.shardRef]: shard };
  const branch = spec.branch ?? (spec.revision === undefined ? 'main' : undefined);
  return rancherObject('GitRepo', { name, namespace, labels }, { ...spec, branch });
}

/** Reports settings that Rancher Fleet would accept and then ignore. `shards` is absent if they are unknown. */
export function checkGitSettings(
  { shard, helmSecretName, helmRepoURLRegex }: RancherGitSettings,
  shards: readonly string[] | undefined,
  report: Reporter,
): void {
  if (shard !== undefined && shards && !shards.includes(shard)) {
    const known = shards.length > 0 ? `the shards are ${shards.join(', ')}` : 'there is none';
    report
      .at('shard')
      .error(`is no shard, so no controller would take the GitRepo; ${known}`, didYouMean(shard, shards));
  }
  if (helmSecretName !== undefined && !helmRepoURLRegex) {
    report.at('helmSecretName').error('is sent to no repository', 'name them in helmRepoURLRegex');
  }
}
