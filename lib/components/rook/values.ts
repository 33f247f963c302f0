import {
  deepMerge,
  type JsonObject,
  type JsonValue,
  listAt,
  mapAt,
  type Placement,
  stringAt,
  valueAt,
} from '../../addon';
import { CLUSTER_KEYS, DRIVERS_KEYS } from './chart';
import { diskSwitches } from './disks';
import type { CephDaemon, CephStorage } from './props';

/** Kurator has one `extraArgs` for all the charts, so each gets the keys that it reads. */
export function routeValues(
  values: JsonObject = {},
  hasDrivers = true,
): Record<'operator' | 'cluster' | 'drivers', JsonObject> {
  const { monitoring, pspEnable } = values;
  const readerOf = (key: string): string =>
    CLUSTER_KEYS.includes(key) ? 'cluster' : hasDrivers && DRIVERS_KEYS.includes(key) ? 'drivers' : 'operator';
  const keep = (chart: string): JsonObject =>
    Object.fromEntries(Object.entries(values).filter(([key]) => readerOf(key) === chart));
  const enabled = valueAt(monitoring, 'enabled');
  return {
    operator: { ...keep('operator'), monitoring: enabled === undefined ? undefined : { enabled } },
    cluster: { ...keep('cluster'), monitoring, pspEnable },
    drivers: keep('drivers'),
  };
}

/** The extra values' part of the CephCluster's spec, with the disks that they and the typed props choose together. */
export function chosenSpec({ storage }: CephStorage, values: JsonObject | undefined): JsonObject {
  return deepMerge({ storage }, mapAt(values, 'cephClusterSpec'));
}

export function clusterValues(
  storage: CephStorage,
  selection: JsonObject,
  { nodeSelector, tolerations }: Placement,
): JsonObject {
  const { monitor = {}, manager = {} } = storage;
  const nodeAffinity = nodeAffinityOf(nodeSelector);
  const byDaemon = (pick: (daemon: CephDaemon) => JsonValue | undefined): JsonObject | undefined =>
    ifAny({ mon: pick(monitor), mgr: pick(manager) });
  return {
    cephClusterSpec: {
      dataDirHostPath: storage.dataDirHostPath,
      mon: ifAny({ count: monitor.count }),
      mgr: ifAny({ count: manager.count }),
      labels: byDaemon(({ labels }) => labels),
      annotations: byDaemon(({ annotations }) => annotations),
      // OSDs run where the disks are, so the cluster's node selector is not for them.
      placement: ifAny({
        all: ifAny({ tolerations }),
        ...byDaemon(({ placement }) => ifAny({ ...placement, nodeAffinity: placement?.nodeAffinity ?? nodeAffinity })),
      }),
      storage: deepMerge(storage.storage, diskSwitches(selection)),
    },
  };
}

/** Rook's objects take no node selector. */
export function nodeAffinityOf(nodeSelector: Placement['nodeSelector']): JsonObject | undefined {
  if (!nodeSelector) return undefined;
  const matchExpressions = Object.entries(nodeSelector).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } };
}

function ifAny(map: JsonObject): JsonObject | undefined {
  return Object.values(map).some((value) => value !== undefined) ? map : undefined;
}

/** Whether the cluster chart makes the class that claims get: the named one, or else a default. */
export function makesClass(values: JsonObject, wanted: string | undefined): boolean {
  const builtIn = {
    cephBlockPools: { name: 'ceph-block', isDefault: true },
    cephFileSystems: { name: 'ceph-filesystem' },
  };
  return Object.entries(builtIn)
    .flatMap(([key, standard]): (JsonValue | undefined)[] =>
      values[key] === undefined
        ? [standard]
        : listAt(values, key)
            .map((pool) => valueAt(pool, 'storageClass'))
            .filter((made) => valueAt(made, 'enabled')),
    )
    .some((made) => (wanted === undefined ? valueAt(made, 'isDefault') === true : stringAt(made, 'name') === wanted));
}
