import { listAt, stringAt } from '../../base/json';
import type { Departure } from '../../engines/departure';
import { describeObject, type KubernetesObject } from '../../kernel/kubernetes';
import { podSpecsOf } from '../objects';
import type { Destruction } from './model';

/** Stops where a PVC that the old objects mount is mounted by none of the new ones, unless the PVC itself goes. */
export function lostMounts(
  unit: string,
  before: readonly KubernetesObject[],
  after: readonly KubernetesObject[],
  departures: readonly Departure[],
): Destruction[] {
  const known = new Set([
    ...after.flatMap(mountedClaims),
    ...departures.flatMap(({ object, movesTo }) => (movesTo === undefined ? describeObject(object) : [])),
  ]);
  return before.flatMap((workload) =>
    mountedClaims(workload)
      .filter((claim) => !known.has(claim))
      .map((claim) => ({
        unit,
        change: `${claim} is no longer mounted by ${describeObject(workload)}`,
        consequence: 'The PVC stays, but the workload starts without its data.',
        cleanUp: ['Mount the old PVC again, or copy its data first.'],
      })),
  );
}

function mountedClaims(workload: KubernetesObject): string[] {
  return podSpecsOf(workload).flatMap((pod) => {
    const uses = [...listAt(pod, 'containers'), ...listAt(pod, 'initContainers')].flatMap((container) => [
      ...listAt(container, 'volumeMounts'),
      ...listAt(container, 'volumeDevices'),
    ]);
    return listAt(pod, 'volumes').flatMap((volume) => {
      const name = stringAt(volume, 'persistentVolumeClaim', 'claimName');
      if (name === undefined || !uses.some((use) => stringAt(use, 'name') === stringAt(volume, 'name'))) return [];
      const metadata = { name, namespace: workload.metadata.namespace };
      return describeObject({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata });
    });
  });
}
