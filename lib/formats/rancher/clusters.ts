import { type Locator, type Reporter, SILENT } from '../../base/diagnostics';
import type { RolloutTarget } from '../../bundles/rollout';
import { nameConfig } from '../../kernel/environment';
import { selects } from '../../kernel/selectors';
import { validateProps } from '../../kernel/validation';
import { RANCHER_FLEET_LABELS } from '../../rancher/names';
import type { RancherClusterConfig } from '../../rancher/props';
import { toClusterName } from '../input-format';
import type { Decoded } from './decode';
import type { RancherCluster, RancherClusterGroup } from './documents';

/** Annotations that kubectl and controllers add when they apply an object. */
const BOOKKEEPING = /^(kubectl\.kubernetes\.io|objectset\.rio\.cattle\.io)\//;

export interface KnownCluster extends RolloutTarget {
  /** Absent for a cluster that has no Cluster object. */
  readonly locate?: Locator;
  readonly rancherCluster?: RancherClusterConfig;
}

/** Fleet's objects see only their own namespace. One that names none is taken to be in the other's. */
export function shareNamespace(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

/** The clusters of Cluster objects, and those that other inputs name, each with its groups. */
export function clustersOf(
  objects: readonly Decoded<RancherCluster>[],
  groups: readonly Decoded<RancherClusterGroup>[],
  otherNames: readonly string[],
  writesObjects: boolean,
): KnownCluster[] {
  const clusters = new Map<string, KnownCluster>(otherNames.map((name) => [name, { id: name, name, labels: {} }]));
  const owners = new Map<string, Reporter>();
  for (const { value, report, locate } of objects) {
    const { name, namespace, labels = {}, annotations } = value.metadata;
    const at = report.at('metadata', 'name');
    const id = toClusterName(name, at);
    if (id === undefined) continue;
    const owner = owners.get(id);
    if (owner) at.error(`is also ${nameConfig(owner)}, and a tree has one folder per name`, 'rename one');
    owners.set(id, at);
    const { templateValues, paused } = value.spec ?? {};
    const rancherCluster = configOf(value, writesObjects ? report : SILENT);
    clusters.set(id, { id, name, namespace, labels, annotations, templateValues, paused, locate, rancherCluster });
  }
  return [...clusters.values()].map((cluster) => {
    const own = groups.flatMap(({ value: { metadata, spec } }) =>
      spec?.selector && shareNamespace(metadata.namespace, cluster.namespace) && selects(spec.selector, cluster.labels)
        ? [[metadata.name, metadata.labels ?? {}] as const]
        : [],
    );
    return { ...cluster, groups: Object.fromEntries(own) };
  });
}

/**
 * The settings of the user's Cluster object that carry over to the one we write. Flux has no agent, so it ignores them.
 */
function configOf({ metadata, spec = {} }: RancherCluster, report: Reporter): RancherClusterConfig {
  const fits = ([field, value]: [string, unknown]): boolean => {
    if (value === null || value === '') return false;
    if (validateProps('RancherClusterConfig', { [field]: value }, SILENT)) return true;
    report.at('spec', field).warn('is left out of the Cluster object that is written', 'keep applying your own');
    return false;
  };
  const isUnmanaged = metadata.labels?.[RANCHER_FLEET_LABELS.nonManagedAgent] !== undefined;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) => !BOOKKEEPING.test(key));
  return {
    ...Object.fromEntries(Object.entries(spec).filter(fits)),
    namespace: metadata.namespace,
    annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
    managedAgent: isUnmanaged ? false : undefined,
  };
}

/** The cluster that a stand-alone Fleet registers for itself. */
export const LOCAL_CLUSTER: KnownCluster = {
  id: 'local',
  name: 'local',
  labels: { name: 'local' },
  groups: { default: {} },
};
