import { listAt, stringAt } from '../../base/json';
import { isBuiltInGroup } from '../built-in-apis';
import { apiOf, definedApi, groupOf, HELM_RELEASE, isAddressPool, type KubernetesObject } from '../kubernetes';
import type { Entry, UnitInfo } from '../model';

const RUNS_PODS = /^(\/Pod|apps\/\w+|batch\/\w+|helm\.toolkit\.fluxcd\.io\/HelmRelease)$/;

/** What a unit provides and needs, from its props and its objects. */
export interface UnitTraits {
  readonly info: UnitInfo;
  readonly entries: readonly Entry[];
  /** APIs from plain CRDs, which Flux applies before the rest of the same unit. */
  readonly defines: Set<string>;
  /** APIs that exist only once the unit is ready. */
  readonly provides: Set<string>;
  readonly uses: Set<string>;
  /** APIs used inside charts, which Flux's dry run does not see. */
  readonly needs: Set<string>;
  readonly makesNamespaces: Set<string>;
  readonly usesNamespaces: Set<string>;
  claimsStorage: boolean;
  providesStorage: boolean;
  needsAddress: boolean;
  providesAddresses: boolean;
  runsPods: boolean;
  /** It has a chart that may render anything. */
  hasUnknownChart: boolean;
}

export function traitsOf(info: UnitInfo, entries: readonly Entry[]): UnitTraits {
  const traits: UnitTraits = {
    info,
    entries,
    defines: new Set(),
    provides: new Set(info.provides),
    uses: new Set(),
    needs: new Set(info.needs),
    makesNamespaces: new Set(),
    usesNamespaces: new Set(),
    claimsStorage: info.claimsStorage ?? false,
    providesStorage: info.providesStorage ?? false,
    needsAddress: info.needsAddress ?? false,
    providesAddresses: info.providesAddresses ?? holdsOnlyPools(entries),
    runsPods: false,
    hasUnknownChart: false,
  };
  for (const entry of entries) learn(traits, entry);
  return traits;
}

/** A workload or a Certificate beside a pool may wait for an ingress controller, which must then not wait for the pool. */
function holdsOnlyPools(entries: readonly Entry[]): boolean {
  const objects = entries.map(({ object }) => object);
  const pool = objects.find(isAddressPool);
  const isPassive = (object: KubernetesObject): boolean =>
    isBuiltInGroup(groupOf(object)) && !RUNS_PODS.test(apiOf(object));
  return pool !== undefined && objects.every((object) => groupOf(object) === groupOf(pool) || isPassive(object));
}

function learn(traits: UnitTraits, { object, release }: Entry): void {
  const api = apiOf(object);
  traits.uses.add(api);
  traits.runsPods ||= RUNS_PODS.test(api);
  if (object.metadata.namespace) traits.usesNamespaces.add(object.metadata.namespace);
  switch (api) {
    case '/Namespace':
      traits.makesNamespaces.add(object.metadata.name);
      break;
    case 'apiextensions.k8s.io/CustomResourceDefinition':
      traits.defines.add(definedApi(object));
      break;
    case 'templates.gatekeeper.sh/ConstraintTemplate':
      traits.provides.add(`constraints.gatekeeper.sh/${stringAt(object, 'spec', 'crd', 'spec', 'names', 'kind')}`);
      break;
    case 'storage.k8s.io/StorageClass':
      traits.providesStorage = traits.info.providesStorage ?? true;
      break;
    case '/Service':
      traits.needsAddress ||= stringAt(object, 'spec', 'type') === 'LoadBalancer';
      break;
    case '/PersistentVolumeClaim':
      traits.claimsStorage = true;
      break;
    case 'apps/StatefulSet':
      traits.claimsStorage ||= listAt(object, 'spec', 'volumeClaimTemplates').length > 0;
      break;
    case HELM_RELEASE: {
      for (const provided of release?.provides ?? []) traits.provides.add(provided);
      for (const needed of release?.needs ?? []) traits.needs.add(needed);
      const target = stringAt(object, 'spec', 'targetNamespace');
      if (target) traits.usesNamespaces.add(target);
      traits.hasUnknownChart ||= (traits.info.foreign ?? false) && release?.renders === undefined;
      break;
    }
  }
}
