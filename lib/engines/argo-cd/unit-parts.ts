import { toYaml, toYamlDocuments } from '../../base/yaml/writer';
import { apiOf, describeObject, groupOf, HELM_RELEASE, type KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterModel, UnitModel } from '../../kernel/model';
import { guarded } from './guards';
import { sourceOf } from './helm-chart';
import { excludedObjects } from './objections';
import { type Part, type Refuse, refuseOthers } from './part';
import { releasePart } from './release-part';

/** The fields of a Flux Kustomization that are carried over, and `interval`: Argo CD watches for drift. */
const KNOWN = ['interval', 'prune', 'retryInterval', 'suspend', 'timeout', 'wait'];

export const MANIFESTS_FILE = 'manifests.yaml';

/**
 * The parts of each unit. A release is a part of its own, as under Flux, so that it can be left running when it leaves
 * its unit, while an object that leaves its chart is pruned.
 */
export function partsOf(cluster: ClusterModel): Map<UnitModel, Part[]> {
  const objectsOf = ({ entries }: UnitModel): KubernetesObject[] => entries.map(({ object }) => object);
  const isRelease = (object: KubernetesObject): boolean => apiOf(object) === HELM_RELEASE;
  const allReleases = cluster.units.flatMap(objectsOf).filter(isRelease);
  const sources = new Set(allReleases.map((release) => sourceOf(release, cluster)));
  return new Map(
    cluster.units.map((unit) => {
      const manifests = objectsOf(unit).filter((object) => !isRelease(object) && !sources.has(object));
      checkUnit(unit, manifests, cluster);
      const releases = objectsOf(unit)
        .filter(isRelease)
        .map((release) => releasePart(release, unit, cluster, refusing(unit, describeObject(release))));
      // The Application of a kept unit would leave its last manifests behind, so it stays to prune them.
      const staysEmpty = releases.length === 0 || (unit.foreign && unit.kept && !unit.info.chartOnly);
      return [unit, [...(manifests.length > 0 || staysEmpty ? [manifestsPart(unit, manifests)] : []), ...releases]];
    }),
  );
}

function manifestsPart({ name, kept = false, info }: UnitModel, objects: readonly KubernetesObject[]): Part {
  const resources = objects.length > 0 ? [MANIFESTS_FILE] : [];
  const kustomization = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources };
  return {
    id: name,
    folder: `units/${name}`,
    files: new Map([
      ['kustomization.yaml', toYaml(kustomization)],
      ...resources.map((file) => [file, toYamlDocuments(objects.map(guarded))] as const),
    ]),
    namespace: 'default',
    kept,
    prunes: info.kustomization?.prune !== false,
    selfHeals: true,
    syncOptions: [],
    ignoreDifferences: [],
  };
}

function refusing({ info }: UnitModel, subject: string): Refuse {
  return (what, fix) => info.report.error(`${subject}: Argo CD ${what}`, fix);
}

function checkUnit(unit: UnitModel, manifests: readonly KubernetesObject[], { inventory }: ClusterModel): void {
  const refuse = refusing(unit, `unit ${unit.name}`);
  for (const file of unit.info.sopsFiles.keys()) {
    refuse(`has no SOPS, and cannot open ${file}`, 'use External Secrets, or make the Secret on the cluster');
  }
  refuseOthers(unit.info.kustomization ?? {}, KNOWN, 'kustomization', refuse);
  for (const { object, message, fix } of excludedObjects(manifests)) {
    unit.info.report.warn(`${describeObject(object)} ${message}`, fix);
  }
  for (const object of manifests.filter((one) => groupOf(one).endsWith('.toolkit.fluxcd.io'))) {
    if (inventory.apis?.some((api) => api === groupOf(object) || api === apiOf(object))) continue;
    refuse(`does not act on ${describeObject(object)}`, `if Flux runs there too, add ${groupOf(object)} to apis`);
  }
}
