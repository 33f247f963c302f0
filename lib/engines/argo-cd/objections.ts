import { apiOf, identityOf, type KubernetesObject } from '../../kernel/kubernetes';
import type { Objection } from '../engine';
import { hookObjections } from './hooks';

/** The kinds that one might deploy, among the `resource.exclusions` that Argo CD is installed with. */
const EXCLUDED = ['/Endpoints', 'discovery.k8s.io/EndpointSlice', 'coordination.k8s.io/Lease'];

/** The objects of one release that Argo CD cannot install, though Helm can. */
export function objectionsTo(objects: readonly KubernetesObject[]): Objection[] {
  return [...hookObjections(objects), ...repeatedObjects(objects), ...excludedObjects(objects)];
}

export function excludedObjects(objects: readonly KubernetesObject[]): Objection[] {
  return objects
    .filter((object) => EXCLUDED.includes(apiOf(object)))
    .map((object) => ({
      object,
      severity: 'warning',
      message: 'is of a kind that Argo CD skips, as it is usually installed',
      fix: 'take the kind out of resource.exclusions in argocd-cm',
    }));
}

function repeatedObjects(objects: readonly KubernetesObject[]): Objection[] {
  const identities = objects.map(identityOf);
  return objects
    .filter((object, index) => identities.indexOf(identityOf(object)) < index)
    .map((object) => ({
      object,
      message: 'is rendered twice, which kustomize refuses when Argo CD renders the chart',
      fix: "switch one off in the chart's values",
    }));
}
