import { isDeepStrictEqual } from 'node:util';
import type { DrivenMember } from '../../../kernel/driven';
import { describeObject, identityOf, type KubernetesObject } from '../../../kernel/kubernetes';
import type { ClusterModel, Entry, UnitModel } from '../../../kernel/model';
import type { TreeSource } from '../../../kernel/tree-app';
import { hubInventory } from './hub-inventory';
import { type Driven, memberUnits, unitOnHub } from './member-units';
import { RemoteObjects } from './remote-objects';

/** Holds the objects that create the Secrets which the hub passes to its members' releases. */
const CARRIED_UNIT = 'members.secrets';

/** The hub with everything that its members install, and each member with the literal Secrets that it still needs. */
export function driveFromHub(
  hub: ClusterModel,
  members: readonly { member: ClusterModel; access: DrivenMember }[],
  source: TreeSource,
): { hub: ClusterModel; members: ClusterModel[] } {
  const driven = members.map((one) => ({
    ...one,
    remote: new RemoteObjects(one.member, one.access, { name: hub.name, source }),
  }));
  const units = [...hub.units, ...carriedUnit(hub, driven), ...acrossMembers(driven.flatMap(memberUnits))];
  const carried = driven.flatMap(({ member, remote }) =>
    member.literalSecrets.filter((secret) => remote.makesCarriedSecret(secret)).map((secret) => remote.onHub(secret)),
  );
  const inventory = hubInventory(hub, driven, units);
  checkNames(hub, units);
  return {
    hub: {
      ...hub,
      units,
      releases: inventory.releases,
      literalSecrets: shared(hub, [...hub.literalSecrets, ...carried], (secret) => secret),
      localCharts: new Map([
        ...hub.localCharts,
        ...driven.flatMap(({ member }) =>
          [...member.localCharts].map(([name, files]) => [`${member.name}.${name}`, files] as const),
        ),
      ]),
      inventory,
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
