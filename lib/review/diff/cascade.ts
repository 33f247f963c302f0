import { stringAt, valueAt } from '../../base/json';
import { shellCommand } from '../../base/shell';
import type { Departure } from '../../engines/departure';
import { apiOf, definedApi, describeObject, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import { hasClaimTemplates } from '../../kernel/protection/kinds';

/** Adds what Kubernetes does after the engine: a deleted namespace or CRD takes along what would have been left. */
export function withCascades(departures: readonly Departure[]): Departure[] {
  const containers = departures.filter(
    ({ object, fate }) => (fate === 'deleted' || fate === 'maybe-deleted') && (isNamespace(object) || isCrd(object)),
  );
  return departures.map((departure) => {
    const { object, member, fate } = departure;
    const container = containers.find((one) => one.member === member && contains(one.object, object));
    if (!container || fate === 'deleted') return departure;
    const hazard = `It goes with ${describeObject(container.object)}.`;
    return { ...departure, fate: container.fate, movesTo: undefined, firstCommit: undefined, hazard };
  });
}

function isNamespace(object: KubernetesObject): boolean {
  return apiOf(object) === '/Namespace';
}

function contains(container: KubernetesObject, object: KubernetesObject): boolean {
  return isCrd(container)
    ? definedApi(container) === apiOf(object)
    : container.metadata.name === object.metadata.namespace;
}

/** Whether Kubernetes deletes a StatefulSet's PVCs along with it. */
export function takesClaimsAlong(object: KubernetesObject): boolean {
  const policy = stringAt(object, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted');
  return hasClaimTemplates(object) && policy === 'Delete';
}

/** The command that deletes the PVCs that Kubernetes has made for a StatefulSet. They carry its selector's labels. */
export function claimRemoval(statefulSet: KubernetesObject): string {
  const { namespace = 'default' } = statefulSet.metadata;
  const labels = Object.entries(valueAt(statefulSet, 'spec', 'selector', 'matchLabels') ?? {});
  const selector = labels.map(([key, value]) => `${key}=${value}`).join(',');
  return selector
    ? shellCommand('kubectl', '-n', namespace, 'delete', 'pvc', '-l', selector)
    : `${shellCommand('kubectl', '-n', namespace, 'get', 'pvc')}  # then delete those of the StatefulSet`;
}
