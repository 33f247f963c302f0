import type { KubernetesObject } from '../kubernetes';
import { referencesOf } from '../protection/references';
import { storeNamedBy } from '../secrets/external';
import type { UnitTraits } from './unit-traits';

function objectsOf(units: readonly UnitTraits[], kind: string): KubernetesObject[] {
  return units
    .filter(({ uses }) => uses.has(`external-secrets.io/${kind}`))
    .flatMap(({ entries }) => entries.map(({ object }) => object).filter((object) => object.kind === kind));
}

function readsAny({ runsPods, entries }: UnitTraits, syncs: readonly KubernetesObject[]): boolean {
  return (
    runsPods &&
    syncs.some(({ metadata: { name, namespace } }) =>
      entries.some(
        ({ object }) => namespace === object.metadata.namespace && referencesOf(object).includes(`Secret/${name}`),
      ),
    )
  );
}

/** The units with a workload that names a Secret which an ExternalSecret makes. */
export function readersOfSyncedSecrets(units: readonly UnitTraits[]): UnitTraits[] {
  const syncs = objectsOf(units, 'ExternalSecret');
  return units.filter((unit) => readsAny(unit, syncs));
}

/** The units with an ExternalSecret that names a store of `owner`, or with a workload that reads what that makes. */
export function usersOfStores(owner: UnitTraits, units: readonly UnitTraits[]): UnitTraits[] {
  const stores = objectsOf([owner], 'ClusterSecretStore').map(({ metadata }) => metadata.name);
  if (stores.length === 0) return [];
  const syncs = objectsOf(units, 'ExternalSecret').filter((sync) => stores.includes(storeNamedBy(sync) ?? ''));
  return units.filter((unit) => unit.entries.some(({ object }) => syncs.includes(object)) || readsAny(unit, syncs));
}
