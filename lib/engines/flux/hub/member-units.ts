import { deepMerge } from '../../../base/json';
import { shorten } from '../../../base/names';
import { type DrivenMember, secretRefOf } from '../../../kernel/driven';
import type { ClusterModel, Entry, UnitModel } from '../../../kernel/model';
import type { RemoteObjects } from './remote-objects';

/** A member, how its hub reaches it, and its objects as they are on the hub. */
export interface Driven {
  readonly member: ClusterModel;
  readonly access: DrivenMember;
  readonly remote: RemoteObjects;
}

/** No unit of the hub's own has a dot in its name. Flux puts the name into a label, which holds 63 characters. */
export function unitOnHub(member: string, unit: string, half: '' | '.manifests' = ''): string {
  return shorten(`${member}.${unit}${half}`, 63).replace('.-', '--');
}

/**
 * A member's units as units of its hub. A Kustomization applies to one cluster, so each becomes up to two: its releases,
 * which are applied to the hub, and its manifests, which are applied to the member.
 */
export function memberUnits({ member, access, remote }: Driven): UnitModel[] {
  const standIns = new Map<string, readonly string[]>();
  return member.units.flatMap((unit) => {
    const entries = unit.entries.filter(({ object }) => !remote.makesCarriedSecret(object));
    const releases = entries.filter(({ object }) => remote.moves(object));
    const manifests = entries.filter((entry) => !releases.includes(entry));
    const dependsOn = [...new Set(unit.dependsOn.flatMap((name) => standIns.get(name) ?? []))].sort();
    const half = (name: string, own: readonly Entry[], info: Partial<UnitModel['info']>): UnitModel => ({
      ...unit,
      name,
      member: member.name,
      dependsOn,
      entries: own,
      info: { ...unit.info, ...info, name, fluxNamespace: access.namespace },
    });
    const halves: UnitModel[] = [];
    if (releases.length > 0) {
      const moved = releases.map((entry) => ({ ...entry, object: remote.onHub(entry.object) }));
      halves.push(half(unitOnHub(member.name, unit.name), moved, { sopsFiles: new Map() }));
    }
    if (manifests.length > 0 || unit.info.sopsFiles.size > 0) {
      const kustomization = deepMerge(unit.info.kustomization, {
        kubeConfig: { secretRef: secretRefOf(access.kubeconfig) },
      });
      halves.push(half(unitOnHub(member.name, unit.name, '.manifests'), manifests, { kustomization }));
    }
    standIns.set(unit.name, halves.length > 0 ? halves.map(({ name }) => name) : dependsOn);
    return halves;
  });
}
