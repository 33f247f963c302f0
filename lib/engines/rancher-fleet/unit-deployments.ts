import { deepMerge, type JsonObject, listAt, mapAt, settle, stringAt } from '../../base/json';
import { shorten } from '../../base/names';
import { LONGEST_RELEASE_NAME } from '../../kernel/helm/names';
import {
  apiOf,
  definedApi,
  describeObject,
  groupOf,
  HELM_RELEASE,
  isCrd,
  KEEP_ON_UNINSTALL,
  type KubernetesObject,
} from '../../kernel/kubernetes';
import type { ClusterModel, Entry, UnitModel } from '../../kernel/model';
import { annotated, choiceFor, FLUX_PRUNE } from '../../kernel/protection/marks';
import { isSecretValues } from '../../kernel/secrets/withhold-values';
import { OUTSIDE_DEPENDENCIES } from '../../rancher/outside-bundles';
import { ownKustomizationOf } from '../../rancher/own-kustomization';
import type { ChartLogin } from './chart-logins';
import { chartOptionsOf } from './chart-options';
import type { Deployment, Refuse } from './deployment';
import { kustomizationBeside } from './odd-names';
import { kustomizationOf, releaseOptionsOf } from './release-options';

/** Marks an object of which we set some fields and another program owns the rest. */
const FLUX_SHARES = 'kustomize.toolkit.fluxcd.io/ssa';
/** The fields of a Flux Kustomization that Fleet has too, and those that only say when to apply and how long to wait. */
const CARRIED = ['suspend', 'serviceAccountName', 'targetNamespace', 'prune'];
const PACING = ['interval', 'retryInterval', 'timeout', 'wait', 'healthChecks', 'healthCheckExprs', 'force'];

/** One cluster's units, as Fleet is to deploy them. */
export interface ClusterDeployments {
  readonly byUnit: ReadonlyMap<string, readonly Deployment[]>;
  /** Objects that Helm cannot take, because it owns an object whole or not at all. */
  readonly shared: readonly KubernetesObject[];
  readonly logins: readonly ChartLogin[];
}

/** Converts the final objects, so that patches and escape hatches count. */
export function deploymentsOf(cluster: ClusterModel): ClusterDeployments {
  const releases = new Map(cluster.units.map((unit) => [unit, releasesOf(unit, cluster)]));
  const allCharts = [...releases.values()].flat();
  const sources = new Set(allCharts.map(({ source }) => source));
  const bundleOfRelease = new Map(allCharts.map(({ address, bundle }) => [address, bundle]));
  const byUnit = new Map<string, Deployment[]>();
  const ends = new Map<string, readonly string[]>();
  const shared: KubernetesObject[] = [];
  for (const [unit, charts] of releases) {
    const objects = unit.entries
      .filter((entry) => !becomesBundle(entry) && !sources.has(entry.object))
      .map(({ object }) => object);
    shared.push(...objects.filter(isShared));
    checkUnit(unit, objects, cluster);
    const owned = objects.filter((object) => !isShared(object)).map(withHelmMark);
    const parts = [
      ...charts.map(({ address: _, source: __, after, ...chart }) => ({
        ...chart,
        after: after.flatMap((address) => bundleOfRelease.get(address) ?? []),
      })),
      ...manifestsOf(unit, owned, charts.length > 0),
    ];
    const earlier = unit.dependsOn.flatMap((name) => ends.get(name) ?? []);
    const deployments = parts.map((part) => ({
      ...part,
      options: withUnitOptions(part, unit),
      after: [...new Set([...earlier, ...part.after])].sort(),
      afterOthers: cluster.all(OUTSIDE_DEPENDENCIES).flatMap((one) => (one.unit === unit.name ? [one.entry] : [])),
    }));
    byUnit.set(unit.name, deployments);
    // A dependency on a unit that has no bundle becomes a dependency on that unit's own dependencies.
    ends.set(unit.name, parts.length > 0 ? parts.map(({ bundle }) => bundle) : earlier);
  }
  const logins = allCharts.flatMap(({ bundle, source }) => {
    const secret = stringAt(source, 'spec', 'secretRef', 'name');
    return secret === undefined ? [] : { bundle, secret, url: stringAt(source, 'spec', 'url') ?? '' };
  });
  return { byUnit, shared, logins };
}

/** A bundle that is all files, which were written for Fleet. Flux objects among them are for a Flux of the user's. */
function isFolderBundle({ fleetYaml, chartOnly }: Entry['unit']): boolean {
  return Boolean(fleetYaml && chartOnly);
}

function becomesBundle({ object, release, unit }: Entry): boolean {
  return apiOf(object) === HELM_RELEASE && (release !== undefined || !isFolderBundle(unit));
}

function refusing({ info }: UnitModel, subject: string): Refuse {
  return (what, fix) =>
    info.report.error(`${subject}: Rancher Fleet cannot deliver ${what}`, fix ?? 'deliver this cluster with Flux');
}

/** `after` holds addresses of releases, until their bundles are known. */
function releasesOf(
  unit: UnitModel,
  cluster: ClusterModel,
): (Deployment & { address: string; source?: KubernetesObject })[] {
  const releases = unit.entries.filter(becomesBundle).map(({ object }) => object);
  const main = releases.find(({ metadata }) => metadata.name === unit.name) ?? releases[0];
  return releases.map((release) => {
    const { name, namespace } = release.metadata;
    const refuse = refusing(unit, describeObject(release));
    const { helm, files, source } = chartOptionsOf(release, cluster, refuse);
    if (unit.foreign && mapAt(release, 'spec').values && !listAt(release, 'spec', 'valuesFrom').every(isSecretValues)) {
      unit.info.report.warn(
        `${describeObject(release)}: under Rancher Fleet valuesFrom wins over the other values, where under Flux it loses`,
        'keep all values in valuesFrom, or make sure that the two share no key',
      );
    }
    const record = cluster.releases.find((one) => one.name === name && one.namespace === namespace);
    return {
      address: `${namespace}/${name}`,
      source,
      bundle: release === main ? unit.name : `${unit.name}-${name}`,
      options: deepMerge(releaseOptionsOf(release, record?.releaseName ?? name, refuse), {
        helm,
        keepResources: choiceFor(release) || undefined,
      }),
      objects: [],
      kustomization: kustomizationBeside(files, kustomizationOf(release), refuse),
      ownKustomization: listAt(release, 'spec', 'postRenderers').map(ownKustomizationOf).find(Boolean),
      chartFiles: files,
      fetchedSize: unit.entries.find(({ object }) => object === release)?.release?.packedSize,
      after: listAt(release, 'spec', 'dependsOn').map(
        (other) => `${stringAt(other, 'namespace') ?? namespace}/${stringAt(other, 'name')}`,
      ),
    };
  });
}

/** Helm looks every kind up before it applies anything, so CRDs go ahead of their objects in a bundle of their own. */
function manifestsOf(unit: UnitModel, objects: readonly KubernetesObject[], hasChart: boolean): Deployment[] {
  const crds = objects.filter(isCrd);
  const defined = crds.map(definedApi);
  const ahead = objects.some((object) => defined.includes(apiOf(object))) ? crds : [];
  const rest = objects.filter((object) => !ahead.includes(object));
  const first = ahead.length > 0 ? [rawBundle(`${unit.name}-crds`, ahead, [])] : [];
  // A bundle that goes with keepResources leaves its objects. One that stays, even empty, deletes the last of them.
  const staysEmpty = unit.foreign && (hasChart ? unit.kept && !unit.info.chartOnly : unit.entries.length === 0);
  if (rest.length === 0 && !staysEmpty) return first;
  const after = first.map(({ bundle }) => bundle);
  return [...first, rawBundle(hasChart ? `${unit.name}-manifests` : unit.name, rest, after)];
}

function rawBundle(bundle: string, objects: readonly KubernetesObject[], after: readonly string[]): Deployment {
  const helm = { releaseName: shorten(`flotilla-${bundle}`, LONGEST_RELEASE_NAME), takeOwnership: true };
  // Only Helm's records go into this namespace. It is one that every cluster has, since a move would reinstall.
  return { bundle, options: { defaultNamespace: 'kube-system', helm }, objects, after };
}

function isShared({ metadata }: KubernetesObject): boolean {
  return /^(merge|ifnotpresent|ignore)$/i.test(metadata.annotations?.[FLUX_SHARES] ?? '');
}

/** Fleet deploys manifests with Helm, which has a mark of its own. */
function withHelmMark(object: KubernetesObject): KubernetesObject {
  return choiceFor(object) ? annotated(object, { [FLUX_PRUNE]: undefined, ...KEEP_ON_UNINSTALL }) : object;
}

function checkUnit(unit: UnitModel, objects: readonly KubernetesObject[], { inventory }: ClusterModel): void {
  const refuse = refusing(unit, `unit ${unit.name}`);
  if (unit.info.sopsFiles.size > 0) {
    refuse('a sealed Secret, since it has no SOPS', 'use External Secrets, or make the Secret on the cluster');
  }
  for (const [key, value] of Object.entries(unit.info.kustomization ?? {})) {
    if (value !== undefined && ![...CARRIED, ...PACING].includes(key)) refuse(`kustomization.${key}`, 'remove it');
  }
  for (const object of objects.filter(
    (one) => !isFolderBundle(unit.info) && groupOf(one).endsWith('.toolkit.fluxcd.io'),
  )) {
    if (inventory.apis?.some((api) => api === groupOf(object) || api === apiOf(object))) continue;
    refuse(
      `${describeObject(object)}, which only Flux acts on`,
      `if Flux runs there too, add ${groupOf(object)} to apis`,
    );
  }
}

function withUnitOptions({ bundle, options, objects }: Deployment, { name, kept, info }: UnitModel): JsonObject {
  const { suspend, serviceAccountName, targetNamespace, prune } = info.kustomization ?? {};
  // These three are about the unit's own bundle, and not about what had to be split off.
  const forParts = { ...info.fleetYaml, helm: undefined, imageScans: undefined, name: undefined };
  // As under Flux, a missing object is made again. That also ends the state Modified after a protected object has left.
  // A bundle of the user's has Fleet's own default.
  const heals = objects.length > 0 && !info.fleetYaml;
  const merged = deepMerge(
    { correctDrift: heals ? { enabled: true } : undefined },
    { helm: { disablePreProcess: true } },
    options,
    { ...info.metadata, paused: suspend, serviceAccount: serviceAccountName, namespace: targetNamespace },
    bundle === name ? info.fleetYaml : forParts,
    { keepResources: kept || prune === false || undefined },
  );
  return settle(merged) as JsonObject;
}
