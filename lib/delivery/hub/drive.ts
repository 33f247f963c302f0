import { isDeepStrictEqual } from 'node:util';
import type { DrivenMember } from '../../core/driven';
import type { TreeSource } from '../../core/host';
import type { SecretRecord } from '../../core/inventory';
import { describeObject, identityOf, type KubernetesObject } from '../../core/kubernetes';
import type { ClusterModel, Entry, UnitModel } from '../../core/model';
import { memberUnits, unitOnHub } from './member-units';
import { RemoteObjects } from './remote-objects';

/** Holds the objects that make the Secrets which the hub carries to its members. */
const CARRIED_UNIT = 'members.secrets';

interface Driven {
  readonly member: ClusterModel;
  readonly access: DrivenMember;
  readonly remote: RemoteObjects;
}

/** A hub with all that its members install, and the members with the literal Secrets that are left to them. */
export function driveFromHub(
  hub: ClusterModel,
  members: readonly { member: ClusterModel; access: DrivenMember }[],
  source: TreeSource,
): { hub: ClusterModel; members: ClusterModel[] } {
  const driven = members.map((one) => ({
    ...one,
    remote: new RemoteObjects(one.member, one.access, { name: hub.name, source }),
  }));
  const units = [
    ...hub.units,
    ...carriedUnit(hub, driven),
    ...acrossMembers(driven.flatMap(({ member, access, remote }) => memberUnits(member, access, remote))),
  ];
  const releases = [
    ...hub.releases,
    ...driven.flatMap(({ member, access, remote }) =>
      member.releases.map((release) => ({
        ...release,
        unit: unitOnHub(member.name, release.unit),
        name: remote.nameOnHub(release.name, release.namespace),
        namespace: access.namespace,
        member: { name: member.name, namespace: release.namespace },
      })),
    ),
  ];
  const carried = driven.flatMap(({ member, remote }) =>
    member.literalSecrets.filter((secret) => remote.makesCarriedSecret(secret)).map((secret) => remote.onHub(secret)),
  );
  const all = [hub, ...driven.map(({ member }) => member)].map(({ inventory }) => inventory);
  const unitNames = new Set(units.map(({ name }) => name));
  const mirrors = all.every(({ imageMirrors }) => imageMirrors)
    ? all.flatMap(({ imageMirrors = [] }) => imageMirrors)
    : undefined;
  checkNames(hub, units);
  return {
    hub: {
      ...hub,
      units,
      releases,
      literalSecrets: shared(hub, [...hub.literalSecrets, ...carried], (secret) => secret),
      localCharts: new Map([
        ...hub.localCharts,
        ...driven.flatMap(({ member }) =>
          [...member.localCharts].map(([name, files]) => [`${member.name}.${name}`, files] as const),
        ),
      ]),
      inventory: {
        ...hub.inventory,
        members: driven.map(({ member }) => member.name),
        apis: all.some(({ apis }) => apis) ? [...new Set(all.flatMap(({ apis = [] }) => apis))] : undefined,
        imageMirrors: mirrors && [...new Set(mirrors)],
        units: units.map(({ info: _info, entries: _entries, ...record }) => record),
        releases,
        secrets: secretsOf(hub, driven),
        images: [
          ...new Map(
            all.flatMap(({ images }) => images).map((image) => [`${image.source} ${image.mirrored}`, image]),
          ).values(),
        ],
        endpoints: all.flatMap(({ cluster, endpoints }) =>
          endpoints.map((one) => (cluster === hub.name ? one : { ...one, name: `${cluster}.${one.name}` })),
        ),
        guards: all.flatMap(({ cluster, guards }) =>
          guards.map((guard) => {
            if (cluster === hub.name) return guard;
            const unit = unitOnHub(cluster, guard.unit);
            return {
              ...guard,
              name: `${cluster}: ${guard.name}`,
              unit: unitNames.has(unit) ? unit : unitOnHub(cluster, guard.unit, '.manifests'),
            };
          }),
        ),
        runtimeObjects: [
          ...new Map(
            all.flatMap(({ runtimeObjects }) => runtimeObjects).map((one) => [JSON.stringify(one), one]),
          ).values(),
        ],
      },
    },
    members: driven.map(({ member, remote }) => ({
      ...member,
      literalSecrets: member.literalSecrets.filter((secret) => !remote.makesCarriedSecret(secret)),
    })),
  };
}

/** Adds what only a hub can order: a unit of one member after a unit of another. The units stay in install order. */
function acrossMembers(units: readonly UnitModel[]): UnitModel[] {
  const byName = new Map(units.map((unit) => [unit.name, unit]));
  const ordered = new Map<string, UnitModel>();
  const visit = (unit: UnitModel | undefined): void => {
    if (!unit || ordered.has(unit.name)) return;
    const { afterOnMember } = unit.info;
    const other = afterOnMember && unitOnHub(afterOnMember.cluster, afterOnMember.unit);
    const dependsOn = [...new Set([...unit.dependsOn, ...(other && byName.has(other) ? [other] : [])])].sort();
    for (const name of dependsOn) visit(byName.get(name));
    ordered.set(unit.name, { ...unit, dependsOn });
  };
  units.forEach(visit);
  return [...ordered.values()];
}

function carriedUnit(hub: ClusterModel, driven: readonly Driven[]): UnitModel[] {
  const own = hub.units.flatMap((unit) => unit.entries);
  const carried = driven.flatMap(({ member, remote }) =>
    member.units
      .flatMap((unit) => unit.entries.filter(({ object }) => remote.makesCarriedSecret(object)))
      .map((entry): Entry => ({ ...entry, object: remote.onHub(entry.object) })),
  );
  if (carried.length === 0) return [];
  const entries = shared(hub, [...own, ...carried], ({ object }) => object).slice(own.length);
  const dependsOn = hub.units
    .filter(
      ({ name, provides }) => name === 'namespaces' || provides?.some((api) => api.startsWith('external-secrets.io')),
    )
    .map(({ name }) => name);
  const info = { name: CARRIED_UNIT, report: hub.report, sopsFiles: new Map() };
  return entries.length > 0 ? [{ name: CARRIED_UNIT, dependsOn, entries, info }] : [];
}

/** One of each object, since members share a Secret on the hub by its name. */
function shared<T>(hub: ClusterModel, items: readonly T[], objectOf: (item: T) => KubernetesObject): T[] {
  const first = new Map<string, T>();
  for (const item of items) {
    const object = objectOf(item);
    const known = first.get(identityOf(object));
    if (!known) first.set(identityOf(object), item);
    else if (!isDeepStrictEqual(objectOf(known), object)) {
      hub.report.error(
        `${describeObject(object)} is carried from the hub, and clusters give it different content`,
        'give each its own Secret name',
      );
    }
  }
  return [...first.values()];
}

function secretsOf(hub: ClusterModel, driven: readonly Driven[]): SecretRecord[] {
  const records = new Map<string, SecretRecord>();
  const moved = driven.flatMap(({ member, access, remote }) =>
    member.inventory.secrets.map(
      (secret): SecretRecord =>
        remote.carriedSecrets.has(`${secret.namespace}/${secret.name}`)
          ? { ...secret, namespace: access.namespace }
          : { ...secret, member: member.name },
    ),
  );
  for (const secret of [...hub.inventory.secrets, ...moved]) {
    const id = `${secret.member ?? ''} ${secret.namespace}/${secret.name}`;
    const known = records.get(id);
    records.set(id, { ...secret, ...known, keys: [...new Set([...(known?.keys ?? []), ...secret.keys])].sort() });
  }
  return [...records].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, secret]) => secret);
}

/** Release `a-b` of member `c` and release `a` of member `b-c` would be one object on the hub. */
function checkNames(hub: ClusterModel, units: readonly UnitModel[]): void {
  const owners = new Map<string, string>();
  for (const unit of units.filter(({ info }) => !info.kustomization?.kubeConfig)) {
    for (const { object } of unit.entries) {
      const owner = owners.get(identityOf(object));
      if (owner)
        hub.report.error(
          `${describeObject(object)} is in unit ${unit.name} and also in unit ${owner}`,
          'rename a release or a cluster',
        );
      owners.set(identityOf(object), unit.name);
    }
  }
}
