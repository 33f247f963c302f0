import type { Construct } from 'constructs';
import { mapAt, stringAt } from '../base/json';
import { labelOf } from '../base/names';
import { builtInKind, isBuiltInGroup } from '../kernel/built-in-apis';
import { environmentOf } from '../kernel/environment';
import { mirroredImage } from '../kernel/images';
import { apiOf, definedApi, describeObject, groupOf, type KubernetesObject } from '../kernel/kubernetes';
import type { UnitProps } from '../kernel/model';
import { ensureNamespace } from '../kernel/namespaces';
import { Unit } from '../kernel/unit';
import { mapImages } from './images';
import { addSopsFiles, withoutNameHashes } from './user-secrets';

export interface UserObjectsOptions extends Omit<UnitProps, 'holdsData'> {
  readonly holdsData?: boolean | string;
  /** The files and folders that the objects came from. */
  readonly sources: readonly string[];
  /** A namespace that is not ours to make. */
  readonly existingNamespace?: string;
}

/** Puts objects that were written for `kubectl apply` into a unit that Flux can apply, and gives the units, that one first. */
export function addUserObjects(
  scope: Construct,
  name: string,
  given: readonly KubernetesObject[],
  { sources, holdsData, existingNamespace, ...props }: UserObjectsOptions,
): [Unit, ...Unit[]] {
  const plain = given.filter(({ sops }) => sops === undefined);
  const objects = withNamespaces(props.commitSecrets ? plain : withoutNameHashes(plain, 'Secret')).map((object) =>
    mapImages(props.fleetYaml ? object : runningOnce(scope, object), (image) => mirroredImage(scope, image)),
  );
  const made = given.filter((object) => apiOf(object) === '/Namespace').map(({ metadata }) => metadata.name);
  for (const { metadata } of given) {
    const { namespace } = metadata;
    if (namespace && namespace !== existingNamespace && !made.includes(namespace)) ensureNamespace(scope, namespace);
  }
  const isConstraint = (object: KubernetesObject): boolean => groupOf(object) === 'constraints.gatekeeper.sh';
  const data = holdsData === true ? 'whatever its claims and custom resources store' : holdsData;
  const unit = new Unit(scope, name, { ...props, holdsData: data });
  unit.add(...objects.filter((object) => !isConstraint(object)));
  addSopsFiles(
    unit,
    given.filter(({ sops }) => sops !== undefined),
    sources,
  );
  if (!objects.some(isConstraint)) return [unit];
  // Gatekeeper makes a constraint's CRD only after it has seen the template.
  const { kustomization, fleetYaml, application, keep } = props;
  const constraints = new Unit(scope, labelOf(name, 'constraints'), {
    after: [name],
    kustomization,
    fleetYaml,
    application,
    keep,
  });
  return [unit, constraints.add(...objects.filter(isConstraint))];
}

/** kubectl puts an object with no namespace into `default`, and Flux refuses it. */
function withNamespaces(objects: readonly KubernetesObject[]): KubernetesObject[] {
  const namespaced = objects
    .filter(
      (object) => object.kind === 'CustomResourceDefinition' && stringAt(object, 'spec', 'scope') === 'Namespaced',
    )
    .map(definedApi);
  return objects.map((object) => {
    const builtIn = isBuiltInGroup(groupOf(object)) && builtInKind(object.kind)?.clusterScoped === false;
    if (object.metadata.namespace || !(builtIn || namespaced.includes(apiOf(object)))) return object;
    return { ...object, metadata: { ...object.metadata, namespace: 'default' } };
  });
}

/** The engine makes a missing object again, so a Job that deleted itself would run at every interval. */
function runningOnce(scope: Construct, object: KubernetesObject): KubernetesObject {
  const { ttlSecondsAfterFinished, ...spec } = mapAt(object, 'spec');
  if (apiOf(object) !== 'batch/Job' || ttlSecondsAfterFinished === undefined) return object;
  environmentOf(scope).report.warn(
    `${describeObject(object)} is written without ttlSecondsAfterFinished, so that it runs once and not each time it has been deleted`,
    'for a Job that is to run again and again, use a CronJob',
  );
  return { ...object, spec };
}
