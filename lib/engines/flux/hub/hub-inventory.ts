import { valuesByKey } from '../../../base/sorting';
import type { GuardRecord, ReleaseRecord, SecretRecord } from '../../../kernel/inventory';
import type { ClusterModel, UnitModel } from '../../../kernel/model';
import { secretId } from '../../../kernel/secrets/folder';
import { type Driven, unitOnHub } from './member-units';

type Inventory = ClusterModel['inventory'];

/** The one inventory of a hub and the members that it drives, given all their units as they are on the hub. */
export function hubInventory(hub: ClusterModel, driven: readonly Driven[], units: readonly UnitModel[]): Inventory {
  const members = driven.map(({ member }) => member.inventory);
  const all = [hub.inventory, ...members];
  const unitNames = new Set(units.map(({ name }) => name));
  return {
    ...hub.inventory,
    members: driven.map(({ member }) => member.name),
    memberLabels: Object.fromEntries(members.map(({ cluster, labels }) => [cluster, labels])),
    apis: all.some(({ apis }) => apis) ? distinct(all.flatMap(({ apis = [] }) => apis)) : undefined,
    imageMirrors: all.every(({ imageMirrors }) => imageMirrors)
      ? distinct(all.flatMap(({ imageMirrors = [] }) => imageMirrors))
      : undefined,
    units: units.map(({ info: _info, entries: _entries, ...record }) => record),
    releases: [...hub.releases, ...driven.flatMap(releasesOnHub)],
    secrets: secretsOf(hub, driven),
    images: distinct(
      all.flatMap(({ images }) => images),
      ({ source, mirrored }) => `${source} ${mirrored}`,
    ),
    endpoints: [
      ...hub.inventory.endpoints,
      ...members.flatMap(({ cluster, endpoints }) =>
        endpoints.map((one) => ({ ...one, name: `${cluster}.${one.name}` })),
      ),
    ],
    guards: [...hub.inventory.guards, ...members.flatMap((member) => guardsOnHub(member, unitNames))],
    runtimeObjects: distinct(all.flatMap(({ runtimeObjects }) => runtimeObjects)),
  };
}

function distinct<T>(items: readonly T[], keyOf: (item: T) => string = JSON.stringify): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function releasesOnHub({ member, access, remote }: Driven): ReleaseRecord[] {
  return member.releases.map((release) => ({
    ...release,
    unit: unitOnHub(member.name, release.unit),
    name: remote.nameOnHub(release.name, release.namespace),
    namespace: access.namespace,
    member: { name: member.name, namespace: release.namespace },
  }));
}

function guardsOnHub({ cluster, guards }: Inventory, unitNames: ReadonlySet<string>): GuardRecord[] {
  return guards.map((guard) => {
    const unit = unitOnHub(cluster, guard.unit);
    return {
      ...guard,
      name: `${cluster}: ${guard.name}`,
      unit: unitNames.has(unit) ? unit : unitOnHub(cluster, guard.unit, '.manifests'),
    };
  });
}

function secretsOf(hub: ClusterModel, driven: readonly Driven[]): SecretRecord[] {
  const records = new Map<string, SecretRecord>();
  const moved = driven.flatMap(({ member, access, remote }) =>
    member.inventory.secrets.map(
      (secret): SecretRecord =>
        remote.carriedSecrets.has(secretId(secret))
          ? { ...secret, namespace: access.namespace }
          : { ...secret, member: member.name },
    ),
  );
  for (const secret of [...hub.inventory.secrets, ...moved]) {
    const id = `${secret.member ?? ''} ${secretId(secret)}`;
    const known = records.get(id);
    records.set(id, { ...secret, ...known, keys: [...new Set([...(known?.keys ?? []), ...secret.keys])].sort() });
  }
  return valuesByKey(records);
}
